package locate

import "slices"

// A Type is a kind of personal data, named as in its placeholder: capitals,
// digits and underscores. Users' rules and lanes may add their own.
type Type string

// The built-in types.
const (
	Secret      Type = "SECRET"
	GovID       Type = "GOV_ID"
	Payment     Type = "PAYMENT"
	Account     Type = "ACCOUNT"
	Email       Type = "EMAIL"
	Phone       Type = "PHONE"
	IPAddress   Type = "IP_ADDRESS"
	MACAddress  Type = "MAC_ADDRESS"
	Username    Type = "USERNAME"
	Person      Type = "PERSON"
	Address     Type = "ADDRESS"
	DateOfBirth Type = "DATE_OF_BIRTH"
	URL         Type = "URL"
	Hostname    Type = "HOSTNAME"
	Org         Type = "ORG"
	Location    Type = "LOCATION"
	Date        Type = "DATE"
)

// ranked lists the built-in types, highest rank first. Those from URL on are off by default.
var ranked = []Type{
	Secret, GovID, Payment, Account, Email, Phone, IPAddress, MACAddress, Username, Person, Address, DateOfBirth,
	URL, Hostname, Org, Location, Date,
}

// BuiltinTypes returns every built-in type, highest rank first.
func BuiltinTypes() []Type { return slices.Clone(ranked) }

// Types is a set of types.
type Types map[Type]bool

// DefaultTypes returns the types that are masked unless the user says otherwise.
func DefaultTypes() Types {
	on := Types{}
	for _, t := range ranked[:slices.Index(ranked, URL)] {
		on[t] = true
	}
	return on
}

// rank is lower for a type that ranks higher. Users' types rank above the built-in ones.
func (t Type) rank() int { return slices.Index(ranked, t) }

// Package cue is the table of keys and phrases that announce a value, such as
// "db_password" and "born on". One table serves text, JSON and CSV.
//
// A cue only says what to expect. Whoever reads the value still checks that it
// is plausible, so "password: true" and "address: 0x7f00" hide nothing.
package cue

// A Kind is what a cue announces.
type Kind uint8

const (
	// None is the Kind of a key that announces nothing.
	None Kind = iota

	// Password is a secret that a person chose. It may be any text.
	Password
	// Token is a secret that a machine made, such as an API key.
	Token
	// Opaque is a key, such as "key" or "sig", whose value is a secret only if it looks like one.
	Opaque
	// PIN is a short numeric secret: a PIN, a card's security code, a one-time code.
	PIN
	// Authorization is a scheme, such as Bearer, and then a credential.
	Authorization
	// Cookie is a list of names and values.
	Cookie

	// GovID is the number of an identity card, a passport, a licence or a taxpayer.
	GovID
	// Card is the number of a payment card, an IBAN or a wallet.
	Card
	// Account is a bank, medical or insurance number.
	Account
	// BIC is a bank's SWIFT code.
	BIC
	// Phone is a telephone or fax number.
	Phone
	// Postcode is a postal code.
	Postcode

	// Email is an e-mail address.
	Email
	// MAC is a hardware address.
	MAC
	// Username is a login name.
	Username
	// Person is a person's name or a part of it.
	Person
	// Name is a bare "name". It stands for [Person] in a record that has a
	// [Kind.Personal] key, and for nothing elsewhere.
	Name
	// Role is someone, such as "customer" or "author": a name, or a record about a person.
	Role
	// Address is a postal address, or an address of another sort.
	Address
	// Street is a part of a postal address.
	Street
	// Place is a town or a region.
	Place
	// BirthDate is a date of birth.
	BirthDate
	// Trait, such as "gender", is not hidden, but says that its record is about a person.
	Trait
	// Org is a company's name.
	Org
	// Host is a machine's name.
	Host

	// A qualifier may follow a cue without changing it, as in "password_confirm".
	qualifier
	// A numeral is a word for "number". It may follow the cue of a number.
	numeral
)

// Secret reports whether the kind announces a secret.
func (k Kind) Secret() bool { return k >= Password && k <= Cookie }

// Numbered reports whether the kind announces a code with digits in it.
func (k Kind) Numbered() bool { return k == PIN || k >= GovID && k <= Postcode }

// Personal reports whether a key of this kind says that its record is about a
// person, so that a [Name] in the same record is a [Person].
func (k Kind) Personal() bool {
	switch k {
	case GovID, Card, Account, Phone, Postcode, Email, Person, Street, BirthDate, Trait:
		return true
	}
	return false
}

// OfKey returns what a key or a column header announces, in any spelling:
// "db_password", "clientSecret", "PGPASSWORD", "First Name", "Teléfono (móvil)".
func OfKey(key []byte) Kind { return Ending(key[:labelEnd(key)]).Kind }

// Under returns what key announces inside an object whose own key is of the
// kind parent: "name" under "customer" is a Person, "city" under "address" is a
// Street, "min_length" under "password" is None. Array items have their array's kind.
func Under(parent Kind, key []byte) Kind {
	key = key[:labelEnd(key)]
	own := Ending(key)
	if parent == None {
		return own.Kind
	}
	someone := parent == Role || parent == Username || parent == Person || parent == Name
	switch {
	case own.Kind == Name && someone:
		return Person
	case (own.Kind == Place || own.Kind == Address) && (parent == Address || parent == Street):
		return Street
	case own.Kind == Opaque && parent.Secret() && parent != Opaque && parent != Cookie:
		return Token
	case own.Kind != None && own.Kind != Name:
		return own.Kind
	case parent == Cookie:
		return Opaque
	}
	word := string(fold(key))
	for _, row := range children {
		if row.parent == parent && listed(row.keys, word) {
			return row.kind
		}
	}
	if listed(sameAsParent, word) && (parent.Secret() || parent.Numbered() || parent == BirthDate) {
		return parent
	}
	return own.Kind
}

// labelEnd returns where a label ends once a remark in brackets, and the
// punctuation after it, are left out.
func labelEnd(key []byte) int {
	end := len(key)
	for i, c := range key {
		if i > 1 && (c == '(' || c == '[' && key[i-1] == ' ') {
			end = i
			break
		}
	}
	for end > 0 && key[end-1] < 0x80 && letters[key[end-1]] == 0 && key[end-1] != '#' {
		end--
	}
	return end
}

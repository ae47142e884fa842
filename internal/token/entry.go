package token

// An ID is what a placeholder stands for, whatever its style.
type ID struct {
	Type string
	// N is a counter token's number, from 1. It is 0 in a hash token.
	N uint64
	// Hash is a hash token's 80 bits.
	Hash [10]byte
}

// An Entry asks a vault for one value's placeholder, and takes its answer.
type Entry struct {
	// Type is the type of a new placeholder. A value that has one keeps it.
	Type  string
	Value []byte
	// Link, if not nil, is what the value is looked up by, so that several
	// spellings share the placeholder of the first.
	Link []byte
	// Number says that the value is a JSON number, which is another value than the equal string.
	Number bool
	// Spread says that later runs are to recall the value.
	Spread bool
	// Hashed asks for a hash token and not a counter.
	Hashed bool
	// Offered says that the model brought the value up. Unless the thread
	// already masks it, it stays readable there from now on.
	Offered bool
	// Firm says that the value is masked even if it was once offered.
	Firm bool
	// Typed is set when Value is itself a placeholder that stood in the input.
	Typed ID

	// ID and Outcome are the vault's answer.
	ID      ID
	Outcome Outcome
}

// An Outcome says what is to be written in an Entry's place.
type Outcome uint8

const (
	// Masked means the placeholder of the Entry's ID.
	Masked Outcome = iota
	// Readable means the value itself, which the model brought up first.
	Readable
	// Known means the typed placeholder, which the thread had issued before the vault was opened.
	Known
	// Reserved means the typed placeholder, which will never be issued and restores as typed.
	Reserved
)

// Stored is what a vault holds for a placeholder.
type Stored struct {
	Value []byte
	// Number says that the value was a JSON number.
	Number bool
	// Reserved says that there is no value: the placeholder restores as typed.
	Reserved bool
}

// Package format cuts an input into pieces, decodes the JSON values and CSV
// cells in them, and splices replacements back into the original bytes.
package format

import "github.com/piighost/piighost/internal/cue"

// A Field is one decoded JSON value or key, or one CSV cell, within a piece's text.
type Field struct {
	Start, End int
	// Cue is what the field's key path or column header announces.
	Cue cue.Kind
	// Number says that the field is a JSON number.
	Number bool
	// Record counts the piece's JSON Lines and CSV records from 1. It is 0 in other formats.
	Record int32
	// Key is the field's place in the document. Fields in the same place share one Key.
	Key *Key
}

// A Key is a JSON key path, such as "messages[].content", or a CSV column.
type Key struct {
	Path string
	// Mask is the type that the user's field policy gives the whole value, or "".
	Mask string
}

package restore

import "github.com/piighost/piighost/internal/token"

// Name restores a file's name or path, where placeholders have no brackets.
// One that the vault does not hold stays. A value may hold a separator, so the
// caller must check where the result leads.
func (r *Restorer) Name(name string) (string, error) {
	res, text := resolver{Restorer: r}, []byte(name)
	var out []byte
	at := 0
	for _, m := range token.FindInName(nil, text, res.known) {
		if stored, replace := res.resolve(text, &m); replace {
			out, at = append(append(out, text[at:m.Start]...), stored.Value...), m.End
		}
	}
	return string(append(out, text[at:]...)), res.err
}

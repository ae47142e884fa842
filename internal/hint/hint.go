// Package hint attaches to an error the line that tells the user what to do about it.
package hint

import "errors"

type hinted struct {
	error
	hint string
}

func (h hinted) Unwrap() error { return h.error }

// With returns err with a hint, or nil if err is nil.
func With(err error, hint string) error {
	if err == nil {
		return nil
	}
	return hinted{err, hint}
}

// Of returns the outermost hint in err's chain, or "".
func Of(err error) string {
	h, _ := errors.AsType[hinted](err)
	return h.hint
}

package vault

import (
	"errors"
	"fmt"

	"github.com/piighost/piighost/internal/hint"
)

// The errors that callers tell apart, with errors.Is.
var (
	ErrKey     = errors.New("wrong or missing key")
	ErrMissing = errors.New("no vault")
	ErrDamaged = errors.New("damaged")
	ErrForeign = errors.New("not a piighost vault")
	ErrNewer   = errors.New("written by a newer piighost")
	ErrKind    = errors.New("the other kind of vault")
	ErrClash   = errors.New("placeholders clash")
)

// A reworded error is one of the above with a message of its own.
type reworded struct {
	kind    error
	message string
}

func (e reworded) Error() string { return e.message }
func (e reworded) Unwrap() error { return e.kind }

func fail(kind error, advice, format string, args ...any) error {
	return hint.With(reworded{kind, fmt.Sprintf(format, args...)}, advice)
}

// KeyError returns an ErrKey with the given hint and message.
func KeyError(advice, format string, args ...any) error { return fail(ErrKey, advice, format, args...) }

// Damaged returns the ErrDamaged of the named store.
func Damaged(name, reason string) error {
	return fail(ErrDamaged, "put back a copy of it; a new vault would give the old placeholders to other values",
		"%s is damaged: %s", name, reason)
}

// Foreign returns the ErrForeign of the named store.
func Foreign(name string) error {
	return fail(ErrForeign, "it was left as it is; give --vault another path", "%s is %v", name, ErrForeign)
}

// Newer returns the ErrNewer of the named store.
func Newer(name string, version int) error {
	return fail(ErrNewer, "upgrade piighost", "%s was %v: it has format %d, and this build reads up to %d",
		name, ErrNewer, version, Format)
}

// Missing returns the ErrMissing of the named store.
func Missing(name string) error {
	return fail(ErrMissing, "pass the --vault that redact used", "there is no vault at %s", name)
}

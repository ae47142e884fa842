package vault

import "testing"

// Advance puts the clock forward until the test ends. No parallel test may run meanwhile.
func Advance(t *testing.T, seconds uint32) {
	was := now
	now = func() uint32 { return was() + seconds }
	t.Cleanup(func() { now = was })
}

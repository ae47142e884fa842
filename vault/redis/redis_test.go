package redis

import (
	"fmt"
	"strings"
	"testing"
)

// However a password is mistyped, no part of it may end up in a message or be taken for the server.
func FuzzPasswordStaysHidden(f *testing.F) {
	for _, middle := range []string{"", "/", "#", "?", "@", ":", "%", " ", "%2F", "/0?db="} {
		f.Add(middle)
	}
	f.Fuzz(func(t *testing.T, middle string) {
		_, name, err := parse("redis://user:4711" + middle + "0815@127.0.0.1:6379/2")
		if said := fmt.Sprint(name, err); strings.Contains(said, "4711") || strings.Contains(said, "0815") || err == nil && !strings.HasPrefix(name, "redis://127.0.0.1:6379/") {
			t.Errorf("got %q", said)
		}
	})
}

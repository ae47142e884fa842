package restore_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/redact"
	"github.com/piighost/piighost/restore"
	"github.com/piighost/piighost/vault/memory"
)

// glued is a lane that finds its values whatever they touch.
type glued struct{ *regexp.Regexp }

func (g glued) Find(_ context.Context, text locate.Text, found []locate.Span) ([]locate.Span, error) {
	for _, m := range g.FindAllIndex(text.Bytes, -1) {
		found = append(found, locate.Span{Start: m[0], End: m[1], Type: locate.Email, Source: locate.Shape})
	}
	return found, nil
}

// The texts are made of values, placeholders, and all that could join either into another placeholder.
func TestRoundTripInEveryStyle(t *testing.T) {
	scraps := strings.Split(`x@y|z@y|x@y|<|>|<<|>>|[|]|\|%|&|%3C|&gt;|\u003c|_|:| |1|é|EMAIL|EMAIL_1|EMAIL_2|<EMAIL_1>|<EMAIL:1>|<email 3>|<EMAIL_0>`, "|")
	locator := &locate.Locator{Lanes: []locate.Lane{glued{regexp.MustCompile(`[xz]@y`)}}, Jobs: 1}
	rng := rand.New(rand.NewPCG(7, 8))
	for i := range 20_000 {
		var text []byte
		for range 1 + rng.IntN(10) {
			text = append(text, scraps[rng.IntN(len(scraps))]...)
		}
		style, _ := redact.ParseStyle([]string{"counter", "square", "double", "hash"}[i%4])
		thread := memory.New([]byte("key"))
		r, _ := redact.New(locator, thread, redact.Options{Style: style})
		masked, err := r.Bytes(t.Context(), text)
		if err != nil {
			t.Fatal(err)
		}
		if back, err := (&restore.Restorer{Vault: thread}).Bytes(masked); err != nil || !bytes.Equal(back, text) {
			t.Fatalf("%s became %s and then %s, %v", text, masked, back, err)
		}
	}
}

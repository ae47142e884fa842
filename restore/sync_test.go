package restore_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/restore"
	"github.com/piighost/piighost/vault"
)

// A lagging vault sees one more placeholder with each Sync, as if another process were still writing.
type lagging struct{ seen chan uint64 }

func (l lagging) Sync() ([]string, error) {
	l.seen <- 1 + <-l.seen
	return nil, nil
}

func (l lagging) Lookup(id vault.ID) (vault.Stored, bool, error) {
	seen := <-l.seen
	l.seen <- seen
	return vault.Stored{Value: []byte("ada")}, id.N <= seen, nil
}

func TestCopySyncsForEachPiece(t *testing.T) {
	filler := strings.Repeat("nothing to see here\n", 30_000)
	text := "<EMAIL_1>\n" + filler + "<EMAIL_2>\n" + filler + "<EMAIL_3>\n"
	behind := lagging{make(chan uint64, 1)}
	behind.seen <- 0
	var out bytes.Buffer
	err := (&restore.Restorer{Vault: behind}).Copy(&out, strings.NewReader(text), "", locate.Options{})
	if got := strings.Count(out.String(), "ada"); err != nil || got != 3 {
		t.Errorf("%d of 3 restored: %v", got, err)
	}
}

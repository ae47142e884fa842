package locate

import (
	"bytes"

	"github.com/piighost/piighost/internal/scan"
)

// Anchors appends the words under which a vault files a value that spreads, so
// that a text holding any of them recalls it: the first word, or each word of
// a person's name, whose parts spread alone too.
func Anchors(dst [][]byte, t Type, value []byte) [][]byte {
	for word := range scan.EachWord(value) {
		dst = append(dst, word)
		if t != Person || bytes.IndexByte(value, ' ') < 0 {
			break
		}
	}
	return dst
}

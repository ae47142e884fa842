package tokenizer

import (
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// A charsmap is SentencePiece's table of replacements: a double-array trie
// whose values are offsets into a list of NUL-ended strings.
type charsmap struct {
	trie    []byte // little-endian 32-bit units
	strings string
}

func parseCharsmap(data []byte) (normalizer, error) {
	if len(data) == 0 {
		return chain(), nil
	}
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, errors.New("the normalizer's table is cut short")
	}
	size := binary.LittleEndian.Uint32(data)
	return charsmap{data[4:][:size], string(data[4:][size:])}.normalize, nil
}

func (m charsmap) unit(i uint32) uint32 {
	if int(i) >= len(m.trie)/4 {
		return 0
	}
	return binary.LittleEndian.Uint32(m.trie[4*i:])
}

// lookup returns the replacement for the shortest prefix of key that has one.
func (m charsmap) lookup(key string) (string, bool) {
	const isValue, hasValue = 1 << 31, 1 << 8
	children := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }
	at := children(m.unit(0))
	for i := 0; i < len(key) && key[i] != 0; i++ {
		at ^= uint32(key[i])
		unit := m.unit(at)
		if unit&(isValue|0xff) != uint32(key[i]) {
			break
		}
		if at ^= children(unit); unit&hasValue != 0 {
			with, _, _ := strings.Cut(m.strings[min(int(m.unit(at)&^isValue), len(m.strings)):], "\x00")
			return with, true
		}
	}
	return "", false
}

// normalize replaces short grapheme clusters whole, and longer ones character
// by character, as the reference does.
func (m charsmap) normalize(chars []char) []char {
	const short = 5
	out := make([]char, 0, len(chars))
	for text, state := spell(chars), -1; text != ""; {
		var cluster string
		cluster, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		from := chars[:utf8.RuneCountInString(cluster)]
		chars = chars[len(from):]
		if with, ok := m.lookup(cluster); ok && len(cluster) <= short {
			out = put(out, with, from)
			continue
		}
		for i, c := range from {
			if with, ok := m.lookup(string(c.r)); ok {
				out = put(out, with, from[i:i+1])
			} else {
				out = append(out, c)
			}
		}
	}
	return out
}

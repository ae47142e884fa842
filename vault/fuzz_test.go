package vault

import (
	"bytes"
	"errors"
	"reflect"
	"testing"
)

func FuzzRecord(f *testing.F) {
	f.Add((&record{mark{numbered(300), linked | spread, 2, 1 << 30}, []byte("Ada"), []byte("ada")}).append(nil))
	f.Add((&record{mark: mark{serial{1, 9: 2}, hashed | reserved, 0, 1}}).append(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second record
		if len(data) == 0 {
			return
		}
		if _, ok := first.parse(data); !ok {
			return
		}
		if rest, ok := second.parse(first.append(nil)); !ok || len(rest) > 0 || !reflect.DeepEqual(first, second) {
			t.Errorf("%+v came back as %+v", first, second)
		}
	})
}

func FuzzHeader(f *testing.F) {
	key, secrets := Key{secret: make([]byte, keySize)}, make([]byte, 2*keySize)
	f.Add([]byte(newHeader(key, secrets)))
	f.Fuzz(func(t *testing.T, h []byte) {
		if header(h).check("v") != nil {
			return
		}
		if got, err := header(h).open("v", key); !errors.Is(err, ErrKey) && !bytes.Equal(got, secrets) {
			t.Errorf("got %x, %v", got, err)
		}
	})
}

func FuzzParseKey(f *testing.F) {
	f.Add(NewKey().Text())
	f.Fuzz(func(t *testing.T, text string) {
		key, err := ParseKey(text)
		if err != nil {
			if !errors.Is(err, ErrKey) {
				t.Error(err)
			}
		} else if again, _ := ParseKey(key.Text()); len(key.secret) != keySize || !reflect.DeepEqual(again, key) {
			t.Errorf("%q does not come back", text)
		}
	})
}

package bytemap

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestAgreesWithGoMap(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	var m Map
	want := map[string]int{}
	for i := range 50_000 {
		key := strconv.Itoa(chance.IntN(30_000))
		if i%10_000 == 0 {
			key = strings.Repeat(key, i)
		}
		known, held := want[key]
		if index, ok := m.Find([]byte(key)); ok != held || ok && index != known {
			t.Fatalf("Find = %d, %v; want %d, %v", index, ok, known, held)
		}
		if !held {
			want[key] = len(want)
		}
		if index, added := m.Add([]byte(key)); added == held || index != want[key] {
			t.Fatalf("Add = %d, %v; want %d, %v", index, added, want[key], !held)
		}
	}
	for key, index := range want {
		if got := m.Warm(nil, [][]byte{[]byte(key)}); len(got) != 1 {
			t.Fatalf("Warm found %v for key %d", got, index)
		}
		if string(m.Key(index)) != key {
			t.Fatalf("key %d changed", index)
		}
	}
}

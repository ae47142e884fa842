package scan

import (
	"slices"
	"testing"

	"golang.org/x/sys/cpu"
)

// Mask takes only the widest path that the machine has, so the narrower one is tried here.
func TestMaskAVX2(t *testing.T) {
	if !cpu.X86.HasAVX2 {
		t.Skip("no AVX2")
	}
	every := make([]byte, 256)
	for i := range every {
		every[i] = byte(i)
	}
	for _, members := range []string{Digits + "@\x00\x7f", Upper + High} {
		set := NewSet(members)
		got, want := make(Bits, 4), make(Bits, 4)
		maskAVX2(&got[0], &every[0], len(got), &set.nibbles, set.high)
		if set.maskPlain(want, every); !slices.Equal(got, want) {
			t.Errorf("%q: got %x, want %x", members, got, want)
		}
	}
}

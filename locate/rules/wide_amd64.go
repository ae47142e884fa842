package rules

import "golang.org/x/sys/cpu"

//go:generate go run ./gen sweep.go find_amd64.s

// With AVX-512 the sweep takes 64 bytes, 16 words or 8 windows at a step. The
// findings are the same either way, which the tests check.
var wide = cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI && cpu.X86.HasAVX512VBMI2 && cpu.X86.HasAVX512DQ && cpu.X86.HasBMI2

// fillWide fills the first words of each plane. It reads 64 bytes more of the text than they stand for.
//
//go:noescape
func fillWide(p *planes, text *byte, words int, t *wideTables)

// findWide is find for all the windows of a group, given the address of the
// first one in the first plane. It returns a bit for each window that has marks.
//
//go:noescape
func findWide(m *marks, window *byte) uint8

package tagger

import "golang.org/x/sys/cpu"

func (m *Model) run(features *Features, sums *[outputs]int32) {
	if !cpu.X86.HasAVX2 {
		m.runPlain(features, sums)
		return
	}
	runAVX2(m.rows, m.output, features[:], sums)
}

// runAVX2 is written for 48 hidden units and 8 outputs.
//
//go:noescape
func runAVX2(rows *[Rows * 48]byte, output *[2 * 48 * 8]byte, features []uint16, sums *[8]int32)

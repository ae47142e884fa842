//go:build !amd64

package tagger

func (m *Model) run(features *Features, sums *[outputs]int32) { m.runPlain(features, sums) }

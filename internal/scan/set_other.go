//go:build !amd64

package scan

func (s *Set) maskVector(Bits, []byte) int { return 0 }

//go:build !amd64

package scan

func (s *Set) maskVector(Bits, []byte) int { return 0 }

func (t *Trios) siftVector(Bits, []byte) bool { return false }

package rules

// wideTables is what fillWide looks up. Each table fits two registers.
type wideTables struct {
	// classes has, for each ASCII byte, a bit for each plane of a set: the first plane's is the top bit of the first table.
	classes [2][128]byte
	// words and prefixes are the sieve's filters in another form.
	words, prefixes wideFilter
}

// A wideFilter is a Bloom filter with a table of 1,024 bits for each probe. It
// lets more through than a filter does, but a shuffle can ask it for 16 words at once.
type wideFilter [6][32]uint32

const wideMultiplier = 0x9e3779b1

func (f *wideFilter) add(key uint64) {
	hash := uint32(key)*wideMultiplier + uint32(key>>32)
	for i := range f {
		hash *= wideMultiplier
		f[i][hash>>27] |= 1 << (hash >> 22 & 31)
	}
}

func (t *wideTables) addClasses() {
	for plane, set := range planeSets {
		for c := range byte(128) {
			t.classes[plane/8][c] |= byte(toInt(set.Has(c))) << (7 - plane%8)
		}
	}
}

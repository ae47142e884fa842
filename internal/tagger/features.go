package tagger

// A Window is a token with its context: Behind tokens before it and Ahead after.
type Window [Behind + 1 + Ahead]Token

// The reach of a Window.
const (
	Behind = 4
	Ahead  = 3
)

// Features are the rows of the network's first layer that a token adds up.
type Features [51]uint16

// Rows is the number of those rows.
const Rows = 65536

// features hands out the rows: each feature takes the next so many.
type features struct {
	rows *Features
	n    int
	base uint32
}

// one adds a feature with values below count.
func (f features) one(value, count uint32) features {
	f.rows[f.n] = uint16(f.base + value)
	return features{f.rows, f.n + 1, f.base + count}
}

// hashed adds a feature whose values share 1<<width rows.
func (f features) hashed(value uint64, width uint) features {
	return f.one(uint32(value*0x9e3779b97f4a7c15>>(64-width)), 1<<width)
}

func (f features) identity(t *Token) features { return f.one(t.Entry.Get(Identity), 4096) }
func (f features) cluster(t *Token) features  { return f.one(t.Entry.Get(Cluster), 1024) }

// form adds the shape of a word together with the gap on the side of the centre.
func (f features) form(t *Token, class uint8) features {
	return f.one(uint32(t.Shape)*gapClasses+uint32(class), uint32(shapes)*gapClasses)
}

// letterCase is the Shape for the three usual ones, and otherwise 0.
func (t *Token) letterCase() uint32 {
	if t.Shape > Upper {
		return 0
	}
	return uint32(t.Shape)
}

// Extract computes the features of the token at the window's centre.
func (w *Window) Extract(rows *Features) {
	f := features{rows: rows}
	for i := Behind - 2; i <= Behind+2; i++ {
		t := &w[i]
		e, c := t.Entry, t.letterCase()
		f = f.identity(t).cluster(t)
		f = f.one(uint32(t.Shape)<<4|e.Get(AsPerson), uint32(shapes)<<4)
		f = f.one(c<<6|e.Get(Lowercase)<<3|e.Get(Frequency), 256)
		f = f.one(c<<7|e.Get(Given)<<5|e.Get(Family)<<3|e.Get(AsPlace), 512)
	}
	b4, b3, b2, b1, t, a1, a2, a3 := &w[0], &w[1], &w[2], &w[3], &w[4], &w[5], &w[6], &w[7]
	f = f.identity(b3).cluster(b3).cluster(b4).cluster(a3)
	f = f.form(b4, b3.class).form(b3, b2.class).form(a3, a3.class)
	f = f.hashed(uint64(b1.gap), 9).hashed(uint64(t.gap), 10).hashed(uint64(a1.gap), 10).hashed(uint64(a2.gap), 9)

	c := uint64(t.letterCase())
	f = f.hashed(t.tail>>48, 9).hashed(t.tail>>40, 12).hashed(t.tail>>32, 12).hashed(t.head<<40>>40, 11)
	f = f.hashed(b1.tail>>32, 10).hashed(a1.tail>>32, 9)
	f = f.one(uint32(c)<<6|uint32(min(t.size, 15))<<2|t.Entry.Get(AsOrg), 256)

	left, right := uint64(t.class)<<2|c, uint64(a1.class)<<2|c
	f = f.hashed(uint64(b1.Shape)<<24|left<<18|uint64(t.Shape)<<12|right<<6|uint64(a1.Shape), 11)
	s := t.Setting
	f = f.one(uint32(c)<<8|uint32(s.digits<<6|s.capitals<<4|s.glue<<2|s.length), 1024)
	f = f.one(uint32(c)<<8|t.Entry.Get(Lowercase)>>1<<6|t.Entry.Get(AsPerson)>>2<<4|uint32(s.digits<<2|s.capitals), 1024)
	f = f.hashed(uint64(b1.Entry.Get(Identity))<<6|left, 11)
	f = f.hashed(uint64(a1.Entry.Get(Identity))<<6|right, 11)
	f = f.hashed(uint64(b2.Entry.Get(Identity))<<14|uint64(b1.Entry.Get(Identity))<<2|c, 11)
	f.pair(b1, t).pair(t, a1)
}

// pair adds how much two neighbours look like two parts of one name.
func (f features) pair(a, b *Token) features {
	var joined uint32
	if b.class == gapSpace && a.Shape == b.Shape {
		joined = b.letterCase()
	}
	return f.one(joined<<6|a.Entry.Get(AsPerson)>>1<<3|b.Entry.Get(AsPerson)>>1, 256)
}

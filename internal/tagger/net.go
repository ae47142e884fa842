package tagger

import "math"

// The network sums the rows of a token's features into Hidden units, keeps the
// positive ones, and weighs them into Scores.
const (
	Hidden = 48
	// Scale is the step of a row's weights. Each is stored as a byte, 128 being zero.
	Scale = 1.0 / 64

	rowsSize = Rows * Hidden
	// ModelSize is the length of a model file: the Lexicon, the rows, and then
	// the Output as little-endian floats.
	ModelSize = LexiconSize + rowsSize + 4*(Hidden+1)*len(Scores{})
)

// Output is the network's second layer: each hidden unit's weights, then the bias.
type Output [Hidden + 1]Scores

// Apply returns the scores for the hidden units, which must not be negative.
func (o *Output) Apply(hidden *[Hidden]float32) Scores {
	b := &o[Hidden]
	s0, s1, s2, s3, s4, s5, s6, s7 := b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7]
	for i, h := range hidden {
		w := &o[i]
		s0, s1, s2, s3 = s0+h*w[0], s1+h*w[1], s2+h*w[2], s3+h*w[3]
		s4, s5, s6, s7 = s4+h*w[4], s5+h*w[5], s6+h*w[6], s7+h*w[7]
	}
	return Scores{s0, s1, s2, s3, s4, s5, s6, s7}
}

// A Model is a trained tagger. It is safe for concurrent use.
type Model struct {
	Lexicon Lexicon
	rows    *[rowsSize]byte
	output  Output
}

// Load returns the model in a file that Encode wrote, and uses the file in place.
func Load(file []byte) *Model {
	m := &Model{Lexicon: file[:LexiconSize], rows: (*[rowsSize]byte)(file[LexiconSize:])}
	rest := file[LexiconSize+rowsSize:]
	for i := range m.output {
		for j := range m.output[i] {
			m.output[i][j], rest = math.Float32frombits(le.Uint32(rest)), rest[4:]
		}
	}
	return m
}

// Encode returns the file that Load reads.
func Encode(lexicon Lexicon, rows *[Rows][Hidden]float32, output *Output) []byte {
	file := append(make([]byte, 0, ModelSize), lexicon...)
	for i := range rows {
		for _, w := range rows[i] {
			file = append(file, byte(min(max(math.Round(float64(w/Scale))+128, 0), 255)))
		}
	}
	for _, weights := range output {
		for _, w := range weights {
			file = le.AppendUint32(file, math.Float32bits(w))
		}
	}
	return file
}

// score runs the network on a window.
func (m *Model) score(w *Window) Scores {
	var rows Features
	w.Extract(&rows)
	var hidden [Hidden]float32
	// Eight weights are added at a time, as two words of four 16-bit sums: one
	// of the odd bytes, and one of all, from which the even ones are worked out.
	const low = 0x00ff_00ff_00ff_00ff
	for at := 0; at < Hidden; at += 24 {
		var all0, all1, all2, odd0, odd1, odd2 uint64
		for _, row := range &rows {
			r := (*[24]byte)(m.rows[int(row)*Hidden+at:])
			x0, x1, x2 := le.Uint64(r[:]), le.Uint64(r[8:]), le.Uint64(r[16:])
			all0, all1, all2 = all0+x0, all1+x1, all2+x2
			odd0, odd1, odd2 = odd0+x0>>8&low, odd1+x1>>8&low, odd2+x2>>8&low
		}
		unpack((*[8]float32)(hidden[at:]), all0, odd0)
		unpack((*[8]float32)(hidden[at+8:]), all1, odd1)
		unpack((*[8]float32)(hidden[at+16:]), all2, odd2)
	}
	return m.output.Apply(&hidden)
}

func unpack(hidden *[8]float32, all, odd uint64) {
	const zero = int32(128 * len(Features{}))
	even := all - odd<<8
	for i := 0; i < 8; i += 2 {
		hidden[i] = float32(max(int32(uint16(even))-zero, 0)) * Scale
		hidden[i+1] = float32(max(int32(uint16(odd))-zero, 0)) * Scale
		even, odd = even>>16, odd>>16
	}
}

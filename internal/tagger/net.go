package tagger

import "math"

// The network sums the rows of a token's features into Hidden units, keeps the
// positive ones, and weighs them into Scores. It works in integers, so every
// processor gives the same result.
const (
	Hidden = 48
	// Scale is the step of a row's weights, which are signed bytes.
	Scale = 1.0 / 64
	// outputScale is the step of the output's weights, which have 16 bits.
	outputScale = 1.0 / 2048

	outputs    = len(Scores{})
	rowsSize   = Rows * Hidden
	outputSize = 2 * Hidden * outputs
	// ModelSize is the length of a model file. It holds the Lexicon, the rows,
	// each output's weights for one pair of hidden units after another, and the
	// outputs' biases as floats, all little-endian.
	ModelSize = LexiconSize + rowsSize + outputSize + 4*outputs
)

// A Model is a trained tagger. It is safe for concurrent use.
type Model struct {
	Lexicon Lexicon
	rows    *[rowsSize]byte
	output  *[outputSize]byte
	bias    Scores
}

// Load returns the model in a file that Encode wrote, and uses the file in place.
func Load(file []byte) *Model {
	m := &Model{
		Lexicon: file[:LexiconSize],
		rows:    (*[rowsSize]byte)(file[LexiconSize:]),
		output:  (*[outputSize]byte)(file[LexiconSize+rowsSize:]),
	}
	for i := range m.bias {
		m.bias[i] = math.Float32frombits(le.Uint32(file[LexiconSize+rowsSize+outputSize+4*i:]))
	}
	return m
}

// Encode rounds a network's weights and returns the file that Load reads.
func Encode(lexicon Lexicon, rows *[Rows][Hidden]float32, output *[Hidden]Scores, bias Scores) []byte {
	steps := func(x float32, most float64) int16 { return int16(min(max(math.Round(float64(x)), -most), most)) }
	file := append(make([]byte, 0, ModelSize), lexicon...)
	for i := range rows {
		for _, w := range rows[i] {
			file = append(file, byte(steps(w/Scale, math.MaxInt8)))
		}
	}
	for i := 0; i < Hidden; i += 2 {
		for k := range outputs {
			file = le.AppendUint16(file, uint16(steps(output[i][k]/outputScale, math.MaxInt16)))
			file = le.AppendUint16(file, uint16(steps(output[i+1][k]/outputScale, math.MaxInt16)))
		}
	}
	for _, b := range bias {
		file = le.AppendUint32(file, math.Float32bits(b))
	}
	return file
}

// score runs the network on a window.
func (m *Model) score(w *Window, scores *Scores) {
	var features Features
	var sums [outputs]int32
	w.Extract(&features)
	m.run(&features, &sums)
	for k, sum := range sums {
		scores[k] = float32(float32(sum)*(Scale*outputScale)) + m.bias[k]
	}
}

// runPlain adds the outputs to sums without vector instructions.
func (m *Model) runPlain(features *Features, sums *[outputs]int32) {
	// Eight weights, made unsigned, are added at a time into two words of four
	// 16-bit sums: one of the odd bytes, and one of all, which gives the even ones.
	const low, signs, zero = 0x00ff_00ff_00ff_00ff, 0x8080_8080_8080_8080, int32(128 * len(Features{}))
	for at := 0; at < Hidden; at += 8 {
		var all, odd uint64
		for _, row := range features {
			x := le.Uint64(m.rows[int(row)*Hidden+at:]) ^ signs
			all, odd = all+x, odd+x>>8&low
		}
		even := all - odd<<8
		for pair := at / 2; pair < at/2+4; pair++ {
			a, b := max(int32(uint16(even))-zero, 0), max(int32(uint16(odd))-zero, 0)
			weights := (*[4 * outputs]byte)(m.output[pair*4*outputs:])
			for k := range sums {
				w := le.Uint32(weights[4*k:])
				sums[k] += a*int32(int16(w)) + b*(int32(w)>>16)
			}
			even, odd = even>>16, odd>>16
		}
	}
}

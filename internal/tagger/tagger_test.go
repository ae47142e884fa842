package tagger

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestWordsSeeThroughEscapes(t *testing.T) {
	for text, want := range map[string]string{
		`one\nAda\tLovelace\r\n`:       "one Ada Lovelace",
		`Ren\u00e9e \u00c9mile\u2019s`: `Ren\u00e9e \u00c9mile s`,
		`Jos\u00e9\nM\u00fc\u00dfig`:   `Jos\u00e9 M\u00fc\u00dfig`,
		"Ada%20Lovelace 100%":          "Ada Lovelace 100",
		"\x1b[1;31mAda\x1b[0m":         "Ada",
		`C:\Users\Ada \u00 \`:          "C Users Ada u00",
	} {
		var reader Text
		reader.Reset(make(Lexicon, LexiconSize), []byte(text))
		var words []string
		var tok Token
		for at := reader.Next(0); at >= 0; at = reader.Next(tok.End) {
			reader.Read(&tok, at)
			words = append(words, text[tok.Start:tok.End])
		}
		if got := strings.Join(words, " "); got != want {
			t.Errorf("the words of %q are %q, want %q", text, got, want)
		}
	}
}

func TestSpellingsOfAWordShareAKey(t *testing.T) {
	want := ReadWord([]byte("renée"))
	for spelling, shape := range map[string]Shape{"Renée": Title, "RENÉE": Upper, `Ren\u00e9e`: Title} {
		if w := ReadWord([]byte(spelling)); w.Key() != want.Key() || w.Shape != shape {
			t.Errorf("%s reads as %+v, and renée as %+v", spelling, w, want)
		}
	}
}

func TestFastReadingAgreesWithPlain(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	const letters = "abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzAZ09\xe9"
	for range 50_000 {
		buf := make([]byte, 32)
		for i := range buf {
			buf[i] = letters[chance.IntN(len(letters))]
		}
		if chance.IntN(2) == 0 {
			buf[0] = 'Q'
		}
		if word := buf[:1+chance.IntN(20)]; ReadWord(word) != readAny(word) {
			t.Fatalf("%q reads as %+v, want %+v", word, ReadWord(word), readAny(word))
		}
	}
}

func TestCyrillicReadingAgreesWithPlain(t *testing.T) {
	for r := 'Ѐ'; r < 'Ұ'; r++ {
		for n := range 26 {
			if word := []byte(string(r) + strings.Repeat("я", n)); ReadWord(word) != readAny(word) {
				t.Fatalf("%q reads as %+v, want %+v", word, ReadWord(word), readAny(word))
			}
		}
	}
}

func TestLexiconKeepsWhatWasAddedFirst(t *testing.T) {
	lexicon := make(Lexicon, LexiconSize)
	entry := func(i int) Entry { return Entry(0).With(Cluster, uint32(i+1)).With(Street, 1) }
	// Small keys share the first bucket.
	for i := range 12 {
		lexicon.Add(uint64(100+i), entry(i))
	}
	for i := range 12 {
		want := entry(i)
		if i >= 8 {
			want = 0
		}
		if got := lexicon.Lookup(uint64(100 + i)); got != want {
			t.Errorf("entry %d is %x, want %x", i, got, want)
		}
	}
}

func TestFeaturesHaveRowsOfTheirOwn(t *testing.T) {
	var w Window
	for i := range w {
		w[i] = Token{Word: Word{Shape: shapes - 1}, Entry: 1<<48 - 1, class: gapClasses - 1, Setting: Setting{3, 3, 3, 3, true}}
	}
	var rows Features
	w.Extract(&rows)
	// Training keeps the last row as a spare.
	if !slices.IsSorted(rows[:]) || rows[len(rows)-1] >= Rows-256 {
		t.Errorf("the features overflow the rows: %v", rows)
	}
}

func TestNetworkAgreesWithItsWeights(t *testing.T) {
	chance := rand.New(rand.NewPCG(3, 4))
	rows, output := new([Rows][Hidden]float32), new([Hidden]Scores)
	for j := range Hidden {
		for i := range rows {
			rows[i][j] = float32(chance.IntN(255)-127) * Scale
		}
		for k := range outputs {
			output[j][k] = float32(chance.IntN(8001)-4000) * outputScale
		}
	}
	model := Load(Encode(make(Lexicon, LexiconSize), rows, output, Scores{}))
	for range 200 {
		var features Features
		for i := range features {
			features[i] = uint16(chance.IntN(Rows))
		}
		var want, plain, fast [outputs]int32
		for j := range Hidden {
			var sum float32
			for _, f := range features {
				sum += rows[f][j]
			}
			for k := range want {
				want[k] += int32(max(sum, 0)/Scale) * int32(output[j][k]/outputScale)
			}
		}
		model.runPlain(&features, &plain)
		if model.run(&features, &fast); plain != want || fast != want {
			t.Fatalf("plain %v and fast %v, want %v", plain, fast, want)
		}
	}
}

func TestSettleAgreesWithCountingEveryPath(t *testing.T) {
	chance := rand.New(rand.NewPCG(5, 6))
	run, exact := make([]Tags, 3), make([]Tags, 3)
	for i := range run {
		var scores Scores
		exact[i][Outside] = 1
		for k := range scores {
			scores[k] = float32(chance.NormFloat64() * 2)
			exact[i][k] = float32(math.Exp(float64(scores[k])))
		}
		run[i] = scores.Odds()
	}
	allowed := func(before, tag Kind) bool {
		return tag < Kinds || tag == Outside || before != Outside && before%Kinds == tag%Kinds
	}
	want := make([]Tags, 3)
	for path := range 9 * 9 * 9 {
		a, b, c := Kind(path%9), Kind(path/9%9), Kind(path/81)
		if allowed(Outside, a) && allowed(a, b) && allowed(b, c) {
			weight := exact[0][a] * exact[1][b] * exact[2][c]
			want[0][a], want[1][b], want[2][c] = want[0][a]+weight, want[1][b]+weight, want[2][c]+weight
		}
	}
	Settle(run)
	for i := range run {
		want[i].Normalize()
		for k := range run[i] {
			if math.Abs(float64(run[i][k]-want[i][k])) > 1e-3 {
				t.Fatalf("token %d settles at %v, want %v", i, run[i], want[i])
			}
		}
	}
}

func TestMemoHidesNoSeed(t *testing.T) {
	// Every word with a capital is unknown, and so a seed. The others share their ends with those.
	chance := rand.New(rand.NewPCG(7, 8))
	var reader Text
	var text []byte
	var want []int
	for range 20_000 {
		word := []byte(strings.Repeat("x", 2+chance.IntN(20)))
		if chance.IntN(3) == 0 {
			word[0], want = 'X', append(want, len(text))
		}
		text = append(append(text, word...), ", "[chance.IntN(2):]...)
	}
	reader.Reset(make(Lexicon, LexiconSize), text)
	var got []int
	seeds := reader.Seeds(false)
	for at := seeds.Next(0); at >= 0; at = seeds.Next(at + 1) {
		got = append(got, at)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%d seeds, want %d", len(got), len(want))
	}
}

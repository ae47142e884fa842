package tagger

import "math"

// A Kind is a kind of entity.
type Kind uint8

// The kinds.
const (
	Person Kind = iota
	Address
	Org
	Location
	Kinds
)

// Scores are a token's log odds against being outside any entity: that it
// begins one of each Kind, and then that it continues one.
type Scores [2 * Kinds]float32

// Tags weighs the same eight tags, and last the tag "outside".
type Tags [2*Kinds + 1]float32

// Outside is the last of the Tags.
const Outside = 2 * Kinds

// Odds returns the weights that the scores stand for.
func (s *Scores) Odds() Tags {
	odds := Tags{Outside: 1}
	for i, x := range s {
		odds[i] = exp(min(max(x, -25), 25))
	}
	return odds
}

// exp is within 0.02% of e**x, at a fraction of the cost of math.Exp.
func exp(x float32) float32 {
	x = x*math.Log2E + 127
	whole := int32(x)
	f := x - float32(whole)
	return math.Float32frombits(uint32(whole)<<23) * (1 + f*(0.69583+f*(0.22606+f*0.07811)))
}

// Of returns the weight of a kind's two tags.
func (t *Tags) Of(k Kind) float32 { return t[k] + t[Kinds+k] }

// Normalize scales the weights to add up to one.
func (t *Tags) Normalize() {
	var sum float32
	for _, x := range t {
		sum += x
	}
	sum = 1 / sum
	for i := range t {
		t[i] *= sum
	}
}

// Settle turns the odds of a run of tokens into the probabilities of their
// tags, given the one rule that binds them: only what has begun can continue.
// This is the forward-backward algorithm of a conditional random field.
func Settle(run []Tags) {
	var before Tags
	for i := range run {
		for k := range Kinds {
			run[i][Kinds+k] *= before.Of(k)
		}
		run[i].Normalize()
		before = run[i]
	}
	// Where the next token does not continue, it tells nothing more of this one.
	for i := len(run) - 2; i >= 0; i-- {
		t, next := &run[i], &run[i+1]
		free := next[Outside]
		for k := range Kinds {
			free += next[k]
		}
		for k := range Kinds {
			share := free + next[Kinds+k]/max(t.Of(k), 1e-30)
			t[k], t[Kinds+k] = t[k]*share, t[Kinds+k]*share
		}
		t[Outside] *= free
	}
}

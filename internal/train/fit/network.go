package main

import (
	"math"
	"math/rand/v2"

	"github.com/piighost/piighost/internal/tagger"
)

const (
	rowRate    = 0.03
	outputRate = 0.001
	// dropped is how many of a token's features are replaced by a spare row at each step.
	dropped = 6
	// local weighs a second loss, on each token by itself. It keeps the scores
	// meaningful without the chain, which is how the tagger decides where to stop.
	local = 0.3
	// limit is the largest weight that the model file can hold.
	limit = 127 * tagger.Scale
)

type units = [tagger.Hidden]float32

// A network is the tagger's network in floating point, learning by Adagrad.
type network struct {
	rows    [tagger.Rows]units
	squares [tagger.Rows]float32 // of each row's gradients so far
	output  [tagger.Hidden]tagger.Scores
	bias    tagger.Scores
	rng     *rand.Rand

	tokens           []tagger.Token
	features         []tagger.Features
	hidden           []units
	odds, free, gold []tagger.Tags
}

func newNetwork(rng *rand.Rand) *network {
	n := &network{rng: rng}
	for i := range n.rows {
		for j := range n.rows[i] {
			n.rows[i][j] = float32(rng.NormFloat64()) * 0.01
		}
		n.squares[i] = 0.05
	}
	for i := range tagger.Hidden {
		for j := range n.output[i] {
			n.output[i][j] = float32(rng.NormFloat64()) * 0.2
		}
	}
	return n
}

// blur makes some words less well known than they are, as they will be in new text.
func (n *network) blur(tokens []tagger.Token) {
	for i := range tokens {
		e := &tokens[i].Entry
		rare := e.Get(tagger.Frequency) <= 3 && e.Get(tagger.Lowercase) <= 4
		switch roll := n.rng.IntN(100); {
		case roll < 5 && rare:
			*e = 0
		case roll < 10 && rare:
			*e = e.With(tagger.Given, 0).With(tagger.Family, 0)
		case roll < 30:
			*e = e.With(tagger.Identity, 0)
		}
	}
}

// learn takes one step on a lesson, and returns how many tags it expected to get wrong.
func (n *network) learn(l lesson, pace float32) (wrong float64) {
	n.tokens = append(n.tokens[:0], l.tokens...)
	n.blur(n.tokens)
	n.features, n.hidden, n.odds, n.gold = n.features[:0], n.hidden[:0], n.odds[:0], n.gold[:0]
	for i, t := range l.tags {
		odds := n.forward((*tagger.Window)(n.tokens[i:]))
		gold := odds
		if t != unknown {
			gold = tagger.Tags{}
			gold[t] = 1
		}
		n.odds, n.gold = append(n.odds, odds), append(n.gold, gold)
	}
	n.free = append(n.free[:0], n.odds...)
	tagger.Settle(n.free)
	tagger.Settle(n.gold)
	for i, t := range l.tags {
		alone := n.free[i]
		if t != unknown {
			alone = n.odds[i]
			alone.Normalize()
			wrong += float64(1 - n.free[i][t])
		}
		var gradient tagger.Scores
		var size float32
		for j := range gradient {
			gradient[j] = n.free[i][j] - n.gold[i][j] + local*(alone[j]-n.gold[i][j])
			size += gradient[j] * gradient[j]
		}
		if size > 1e-5 {
			n.backward(&n.features[i], &n.hidden[i], &gradient, pace)
		}
	}
	return wrong
}

func (n *network) forward(w *tagger.Window) tagger.Tags {
	var features tagger.Features
	w.Extract(&features)
	for range dropped {
		features[n.rng.IntN(len(features))] = tagger.Rows - 1
	}
	var hidden units
	for j := 0; j < tagger.Hidden; j += 8 {
		var h0, h1, h2, h3, h4, h5, h6, h7 float32
		for _, f := range &features {
			r := (*[8]float32)(n.rows[f][j:])
			h0, h1, h2, h3, h4, h5, h6, h7 = h0+r[0], h1+r[1], h2+r[2], h3+r[3], h4+r[4], h5+r[5], h6+r[6], h7+r[7]
		}
		*(*[8]float32)(hidden[j:]) = [8]float32{h0, h1, h2, h3, h4, h5, h6, h7}
	}
	// Dropout silences one unit in eight.
	kept := n.rng.Uint64() | n.rng.Uint64() | n.rng.Uint64()
	for j, h := range hidden {
		hidden[j] = max(h, 0) * float32(kept>>j&1) * 8 / 7
	}
	n.features, n.hidden = append(n.features, features), append(n.hidden, hidden)
	scores := n.bias
	for j, h := range hidden {
		if h > 0 {
			for k, w := range &n.output[j] {
				scores[k] += h * w
			}
		}
	}
	return scores.Odds()
}

func (n *network) backward(features *tagger.Features, hidden *units, gradient *tagger.Scores, pace float32) {
	var back units
	var square float32
	active := make([]int, 0, tagger.Hidden)
	for j, h := range hidden {
		if h == 0 {
			continue
		}
		for k, g := range gradient {
			back[j] += g * n.output[j][k]
			n.output[j][k] -= outputRate * pace * g * h
		}
		active, square = append(active, j), square+back[j]*back[j]/tagger.Hidden
	}
	for k, g := range gradient {
		n.bias[k] -= outputRate * pace * g
	}
	for _, f := range features {
		n.squares[f] += square
		rate := rowRate * pace / float32(math.Sqrt(float64(n.squares[f])))
		row := &n.rows[f]
		for _, j := range active {
			if w := row[j] - rate*back[j]; w > -limit && w < limit {
				row[j] = w
			}
		}
	}
}

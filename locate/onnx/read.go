package onnx

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/piighost/piighost/locate/onnx/internal/tokenizer"
)

// batchTokens is about where larger batches stop being faster.
const batchTokens = 256

// A reading is one text on its way through the model.
type reading struct {
	text   string
	tokens []tokenizer.Token
	// guesses holds the model's view of each token; only start and end are unset.
	guesses []word
}

// A window is tokens[start:end] of a reading. It answers for tokens[from:to].
type window struct {
	*reading
	start, from, to, end int
}

func (w window) size() int { return w.end - w.start }

// read returns the notable words of each text. It takes one of cores for each run of the model.
func (m *model) read(ctx context.Context, cores *semaphore.Weighted, texts []string) ([][]word, error) {
	readings := make([]reading, len(texts))
	var windows []window
	for i, text := range texts {
		tokens := m.tokenizer.Encode(text)
		readings[i] = reading{text, tokens, make([]word, len(tokens))}
		windows = m.appendWindows(windows, &readings[i])
	}
	slices.SortFunc(windows, func(a, b window) int { return cmp.Compare(b.size(), a.size()) })

	group, ctx := errgroup.WithContext(ctx)
	for len(windows) > 0 {
		// A batch has windows of one size, so that there is no padding to pay for or to sway the result.
		n := 1
		for m.batches && n < len(windows) && windows[n].size() == windows[0].size() && n*windows[0].size() < batchTokens {
			n++
		}
		batch := windows[:n]
		windows = windows[n:]
		if err := cores.Acquire(ctx, 1); err != nil {
			return nil, cmp.Or(group.Wait(), context.Cause(ctx))
		}
		group.Go(func() error {
			defer cores.Release(1)
			return m.run(batch)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	words := make([][]word, len(texts))
	for i := range readings {
		words[i] = readings[i].words()
	}
	return words, nil
}

// appendWindows covers r with windows that fit the model and overlap by a quarter.
func (m *model) appendWindows(windows []window, r *reading) []window {
	margin, n := m.room/8, len(r.tokens)
	for from := 0; from < n; from = windows[len(windows)-1].to {
		w := window{reading: r, start: max(0, from-margin), from: from, to: n, end: n}
		if w.size() > m.room {
			w.end = w.start + m.room
			w.to = w.end - margin
		}
		windows = append(windows, w)
	}
	return windows
}

// run fills in the guesses that a batch of windows answers for.
func (m *model) run(batch []window) error {
	before, after := m.tokenizer.Before, m.tokenizer.After
	width := len(before) + batch[0].size() + len(after)
	inputs := make([][]int64, len(m.inputs))
	for i, name := range m.inputs {
		value := feeds[name]
		for _, w := range batch {
			for _, id := range before {
				inputs[i] = append(inputs[i], value(id, 0))
			}
			for t := w.start; t < w.end; t++ {
				inputs[i] = append(inputs[i], value(w.tokens[t].ID, w.shape(t)))
			}
			for _, id := range after {
				inputs[i] = append(inputs[i], value(id, 0))
			}
		}
	}
	logits, err := m.session.run(inputs, len(batch), width, len(m.tags))
	if err != nil {
		return err
	}
	for row, w := range batch {
		for t := w.from; t < w.to; t++ {
			at := (row*width + len(before) + t - w.start) * len(m.tags)
			if w.guesses[t], err = m.guess(logits[at:][:len(m.tags)]); err != nil {
				return err
			}
		}
	}
	return nil
}

// feeds has the inputs that a model may ask for, each as a function of a token.
var feeds = map[string]func(id int32, shape int64) int64{
	"input_ids":      func(id int32, _ int64) int64 { return int64(id) },
	"attention_mask": func(int32, int64) int64 { return 1 },
	"token_type_ids": func(int32, int64) int64 { return 0 },
	"shape_ids":      func(_ int32, shape int64) int64 { return shape },
}

// shape tells the built-in model what its vocabulary leaves out: the letter
// case of token t (none, small, capital, capitals), plus 4 after a space or 8
// at the start of a line. Training computes the same in its corpus.py.
func (r *reading) shape(t int) (shape int64) {
	token := r.tokens[t]
	for _, c := range r.text[token.Start:token.End] {
		upper := unicode.IsUpper(c)
		switch {
		case !upper && !unicode.IsLower(c):
		case shape == 0 && !upper:
			shape = 1
		case shape == 0:
			shape = 2
		case shape >= 2 && upper:
			shape = 3
		default:
			return min(shape, 2) + r.spacing(t)
		}
	}
	return shape + r.spacing(t)
}

func (r *reading) spacing(t int) int64 {
	if t == 0 {
		return 8
	}
	from, to := r.tokens[t-1].End, r.tokens[t].Start
	switch {
	case from >= to:
		return 0
	case strings.Contains(r.text[from:to], "\n"):
		return 8
	}
	return 4
}

// Package onnx is the lane that runs a transformer in-process with ONNX
// Runtime: the built-in encoder, or any token-classification model.
//
// The lane cuts text into passages at places that the nearby bytes alone
// decide, and the model reads each distinct passage once. So a finding never
// depends on how the input was read, nor on what was read before it.
package onnx

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"unicode"

	"golang.org/x/sync/semaphore"

	"github.com/piighost/piighost/internal/token"
	"github.com/piighost/piighost/locate"
)

// Options choose a model and say how to read it. The zero Options run the built-in model.
type Options struct {
	// Model is a folder, an .onnx file, or the name of a pulled model.
	Model string
	// Labels maps a model's labels, without B- or I-, to a type or to Keep. Usual labels need no entry.
	Labels map[string]string
	// Threshold is the score, up to 1, that makes a finding. 0 means the model's own, or else 0.5.
	Threshold float32
	// Thresholds replaces Threshold for some types.
	Thresholds map[locate.Type]float32
	// ReadAll makes the model read every log line as it stands, however like another it is.
	ReadAll bool
	// Jobs is the most cores to use; 0 means all.
	Jobs int
}

// maxJobs bounds memory: each run of the model has working space of its own.
const maxJobs = 16

// A Lane finds what a model tags. It should run right after the names lane,
// whose doubtful findings it removes.
type Lane struct {
	model   *model
	readAll bool
	cores   *semaphore.Weighted
	cache   cache
}

// Open loads the runtime and the model. Findings have only the given types, and users' own.
func Open(types locate.Types, opts Options) (*Lane, error) {
	m, err := load(types, opts)
	if err != nil {
		return nil, err
	}
	jobs := min(cmp.Or(max(opts.Jobs, 0), runtime.GOMAXPROCS(0)), maxJobs)
	return &Lane{model: m, readAll: opts.ReadAll, cores: semaphore.NewWeighted(int64(jobs))}, nil
}

// Close waits for the model to stop and frees it. Find fails from then on.
func (l *Lane) Close() error { return l.model.session.close() }

// Labels returns the type that each of the model's labels maps to, or Keep.
func (l *Lane) Labels() map[string]string {
	labels := map[string]string{}
	for _, tag := range l.model.tags {
		if tag.label != "" {
			labels[tag.label] = tag.mapped
		}
	}
	return labels
}

// Find implements locate.Lane.
func (l *Lane) Find(ctx context.Context, text locate.Text, found []locate.Span) ([]locate.Span, error) {
	passages := cut(text.Bytes, !l.readAll)
	readings, err := l.cache.get(ctx, len(passages),
		func(dst []byte, i int) []byte { return passages[i].reading(dst, text.Bytes) },
		func(texts []string) ([][]word, error) { return l.model.read(ctx, l.cores, texts) })
	if err != nil {
		return nil, err
	}
	var words []word
	for i, p := range passages {
		words = p.place(words, text.Bytes, readings[i])
	}
	words = outside(words, token.Find(nil, text.Bytes, func(string) bool { return true }))
	return l.model.spans(l.settle(found, text.Bytes, words), text.Bytes, words), nil
}

// outside returns the words that are no part of a placeholder.
func outside(words []word, placeholders []token.Match) []word {
	return slices.DeleteFunc(words, func(w word) bool {
		for len(placeholders) > 0 && placeholders[0].End <= w.start {
			placeholders = placeholders[1:]
		}
		return len(placeholders) > 0 && placeholders[0].Start < w.end
	})
}

// settle removes the names lane's people in whom the model sees nobody. The
// surer that lane is, the surer the model must be of the opposite.
func (l *Lane) settle(found []locate.Span, text []byte, words []word) []locate.Span {
	if !slices.ContainsFunc(l.model.kinds, func(k kind) bool { return k.Type == locate.Person }) {
		return found
	}
	return slices.DeleteFunc(found, func(s locate.Span) bool {
		if s.Source != locate.Guess || s.Rule != "names" || s.Type != locate.Person || !isLatin(text[s.Start:s.End]) {
			return false
		}
		// Nor has the model read the parts of a dotted name in a log.
		if s.Start > 1 && text[s.Start-1] == '.' && isAlnum(text[s.Start-2]) || s.End+1 < len(text) && text[s.End] == '.' && isAlnum(text[s.End+1]) {
			return false
		}
		var best float32
		i, _ := slices.BinarySearchFunc(words, s.Start, func(w word, at int) int { return cmp.Compare(w.end, at+1) })
		for ; i < len(words) && words[i].start < s.End; i++ {
			best = max(best, words[i].score)
		}
		return odds(max(best, floor))*odds(s.Score) < keepOdds
	})
}

// keepOdds is the least product of the two lanes' odds that keeps a name.
const keepOdds = 0.03

func odds(p float32) float32 { return p / (1 - p) }

// isLatin reports whether all letters are Latin. Most models have seen no
// others, so their silence on those means nothing.
func isLatin(text []byte) bool {
	for _, r := range string(text) {
		if unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) {
			return false
		}
	}
	return true
}

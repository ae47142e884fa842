// Package external runs users' own detectors as lanes: a program that speaks
// JSON Lines, or an HTTP service. Neither sees the secrets that earlier lanes
// found, neither is trusted, and no error repeats what either said.
package external

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/locate"
)

// A Label is a kind of entity that a detector may report.
type Label struct {
	Name string
	Type locate.Type
}

// Options say what to ask of a detector. All but Wait are passed on to it.
type Options struct {
	Labels []Label
	Model  string
	// Threshold is the lowest score that counts.
	Threshold            float64
	ChunkLength, Overlap int
	FlatNER              bool
	// Wait is how long one reply may take; 0 means no limit but the context's.
	Wait time.Duration
}

type request struct {
	Text        string   `json:"text"`
	Labels      []string `json:"labels"`
	Model       string   `json:"model,omitempty"`
	Threshold   float64  `json:"threshold"`
	ChunkLength int      `json:"chunk_length"`
	Overlap     int      `json:"overlap"`
	FlatNER     bool     `json:"flat_ner"`
}

// An entity's offsets count code points.
type entity struct {
	Label      string
	Start, End *int
	Score      *float64
}

const (
	maxReply    = 16 << 20
	maxEntities = 100_000
)

var errLongReply = errors.New("its reply is longer than 16 MiB")

// A detector answers requests from many goroutines at once. It calls sent when
// a request's turn has come, and passes the reply to accept.
type detector interface {
	ask(ctx context.Context, request []byte, sent func(), accept func(reply []byte) error) error
	io.Closer
}

// A Lane asks a detector and checks its answers. Close it when the work is done.
type Lane struct {
	kind     string
	opts     Options
	detector detector
	secrets  secrets
}

// Close stops the detector, or drops the connections to it.
func (l *Lane) Close() error { return l.detector.Close() }

// Find implements [locate.Lane].
func (l *Lane) Find(ctx context.Context, text locate.Text, found []locate.Span) ([]locate.Span, error) {
	shown, offsets := l.secrets.blank(text.Bytes, found)
	if len(bytes.TrimSpace(shown)) == 0 {
		return found, nil
	}
	err := l.ask(ctx, shown, func(reply []byte) (err error) {
		found, err = l.appendSpans(found, reply, offsets)
		return err
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, hint.With(fmt.Errorf("the %s lane failed: %w", l.kind, err),
			"try the detector on its own; docs/lanes.md has the protocol")
	}
	return found, nil
}

func (l *Lane) ask(ctx context.Context, text []byte, accept func([]byte) error) error {
	o := &l.opts
	req := request{string(text), nil, o.Model, o.Threshold, o.ChunkLength, o.Overlap, o.FlatNER}
	for _, label := range o.Labels {
		req.Labels = append(req.Labels, label.Name)
	}
	body, err := json.Marshal(req)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	return l.detector.ask(ctx, body, func() {
		if o.Wait > 0 {
			timer := time.AfterFunc(o.Wait, func() { cancel(fmt.Errorf("it gave no reply within %v", o.Wait)) })
			context.AfterFunc(ctx, func() { timer.Stop() })
		}
	}, accept)
}

// appendSpans checks a reply. offsets has the place of each code point, and of the text's end.
func (l *Lane) appendSpans(found []locate.Span, body []byte, offsets []int) ([]locate.Span, error) {
	var reply struct{ Entities []entity }
	if !utf8.Valid(body) || json.Unmarshal(body, &reply) != nil || reply.Entities == nil {
		return nil, errors.New(`its reply is not a JSON object with a list of "entities"`)
	}
	entities := reply.Entities
	if len(entities) > maxEntities {
		return nil, fmt.Errorf("it reported %d entities in one text, and the limit is %d", len(entities), maxEntities)
	}
	for i, e := range entities {
		label := slices.IndexFunc(l.opts.Labels, func(label Label) bool { return label.Name == e.Label })
		score := 1.0
		if e.Score != nil {
			score = *e.Score
		}
		switch {
		case label < 0:
			return nil, fmt.Errorf("entity %d has a label that the config does not declare", i+1)
		case e.Start == nil || e.End == nil || *e.Start < 0 || *e.Start >= *e.End || *e.End >= len(offsets):
			return nil, fmt.Errorf("entity %d is empty or lies outside the text, which has %d code points", i+1, len(offsets)-1)
		case score < 0 || score > 1:
			return nil, fmt.Errorf("entity %d has a score that is not from 0 to 1", i+1)
		case score >= l.opts.Threshold:
			found = append(found, locate.Span{
				Start: offsets[*e.Start], End: offsets[*e.End],
				Type: l.opts.Labels[label].Type, Rule: l.kind, Score: float32(score), Source: locate.Guess,
			})
		}
	}
	return found, nil
}

// Package trace reports a run's stages as OpenTelemetry spans, over OTLP/HTTP.
//
// It writes the one message that it needs by hand. The SDK and its exporter
// would add their start-up time to every run, traced or not.
package trace

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Trace adds up the work of one command. It never sees a value.
type Trace struct {
	command  string
	start    time.Time
	exporter *exporter
	lock     sync.Mutex
	stages   []stage
}

type stage struct {
	name                 string
	start, end           time.Time
	busy                 time.Duration
	calls, bytes, values int
}

// Start begins the trace of a command, with the settings in the OTEL_* variables.
func Start(command string) (*Trace, error) {
	e, err := exporterFromEnv()
	return &Trace{command: command, start: time.Now(), exporter: e}, err
}

// Observe notes a step of a stage that has just ended. It is safe for concurrent use.
func (t *Trace) Observe(name string, took time.Duration, bytes, values int) {
	t.lock.Lock()
	defer t.lock.Unlock()
	now := time.Now()
	i := slices.IndexFunc(t.stages, func(s stage) bool { return s.name == name })
	if i < 0 {
		i, t.stages = len(t.stages), append(t.stages, stage{name: name, start: now.Add(-took)})
	}
	s := &t.stages[i]
	s.end, s.busy, s.calls, s.bytes, s.values = now, s.busy+took, s.calls+1, s.bytes+bytes, s.values+values
}

// Send exports a span for the command and, under it, one for each stage.
func (t *Trace) Send(ctx context.Context, failed bool) error {
	if t.exporter == nil {
		return nil
	}
	t.lock.Lock()
	defer t.lock.Unlock()
	traceID, parent := caller()
	root := newID(8)
	spans := []message{span(traceID, root, parent, t.command, t.start, time.Now())}
	if failed {
		const statusError = 2
		spans[0] = append(spans[0], field{15, "status", message{{3, "code", enum(statusError)}}})
	}
	for _, s := range t.stages {
		spans = append(spans, append(span(traceID, newID(8), root, s.name, s.start, s.end), field{9, "attributes", []message{
			attribute("piighost.busy_ns", s.busy.Nanoseconds()),
			attribute("piighost.calls", int64(s.calls)),
			attribute("piighost.bytes", int64(s.bytes)),
			attribute("piighost.values", int64(s.values)),
		}}))
	}
	return t.exporter.send(ctx, spans)
}

func span(traceID, spanID, parent id, name string, start, end time.Time) message {
	const kindInternal = 1
	return message{
		{1, "traceId", traceID}, {2, "spanId", spanID}, {4, "parentSpanId", parent}, {5, "name", name},
		{6, "kind", enum(kindInternal)}, {7, "startTimeUnixNano", start}, {8, "endTimeUnixNano", end},
	}
}

// caller returns the trace and the span that TRACEPARENT names, or a new trace.
func caller() (traceID, parent id) {
	if parts := strings.Split(os.Getenv("TRACEPARENT"), "-"); len(parts) >= 4 {
		traceID, _ = hex.DecodeString(parts[1])
		parent, _ = hex.DecodeString(parts[2])
	}
	if len(traceID) != 16 || len(parent) != 8 {
		return newID(16), nil
	}
	return traceID, parent
}

func newID(size int) id {
	b := make(id, size)
	_, _ = rand.Read(b) // it never fails
	return b
}

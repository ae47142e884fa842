package locate

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/piighost/piighost/internal/format"
)

const (
	// lookBack is how much output is held so that a value can spread backwards.
	lookBack = 1 << 20
	// Finished work waits for the caller, who gets it in one batch. Little may
	// wait, so that it is still in the processor's cache, until a batch takes
	// longer than slow: a vault can then commit many pieces at once.
	minBacklog, maxBacklog, slow = 2 << 20, 6 << 20, 4 * time.Millisecond
	// An unsearched piece counts as at least minWeight bytes and at most maxWeight against the
	// limit on reading ahead. In the backlog it counts as its memory, with spanWeight for each finding.
	minWeight, maxWeight, spanWeight = 512, 256 << 10, 256
	// queued is the most chunks that wait between two steps.
	queued = 512
)

var chunkPool = sync.Pool{New: func() any { return &Chunk{done: make(chan error, 1)} }}

// A stream is one Scan. Chunks pass through it in order:
//
//	read -> search (parallel) -> learn, and hold for lookBack -> spread (parallel) -> yield
//
// Where a piece is cut, and so which values reach it, depends on content alone.
type stream struct {
	*Run
	tasks              chan task
	searched, finished chan *Chunk
	ahead, behind      *semaphore.Weighted
	fail               context.CancelCauseFunc
}

type task struct {
	step  func(context.Context, *Chunk) error
	chunk *Chunk
}

// Scan searches the inputs on all cores and calls yield with their chunks, in
// order, several at a time when they are waiting. Every input gives at least
// one chunk. The chunks are valid only during the call. After an error from a
// lane, the context or yield, nothing more is yielded and the Run is spent.
func (r *Run) Scan(ctx context.Context, inputs iter.Seq[*Input], yield func([]*Chunk) error) error {
	jobs := cmp.Or(r.Jobs, runtime.GOMAXPROCS(0))
	ctx, fail := context.WithCancelCause(ctx)
	s := &stream{
		Run:      r,
		tasks:    make(chan task, queued),
		searched: make(chan *Chunk, queued),
		finished: make(chan *Chunk, queued),
		ahead:    semaphore.NewWeighted(int64(2*jobs) * maxWeight),
		behind:   semaphore.NewWeighted(maxBacklog),
		fail:     fail,
	}
	s.behind.TryAcquire(maxBacklog - minBacklog)
	var busy sync.WaitGroup
	defer busy.Wait()
	defer fail(nil)
	for range jobs {
		busy.Go(func() { s.work(ctx) })
	}
	busy.Go(func() { s.collect(ctx) })
	// Nobody waits for the reader, which may be blocked on a terminal.
	go s.read(ctx, inputs)
	return s.deliver(ctx, yield)
}

func send[T any](ctx context.Context, to chan<- T, v T) bool {
	select {
	case to <- v:
		return true
	case <-ctx.Done():
		return false
	}
}

func receive[T any](ctx context.Context, from <-chan T) (v T, ok bool) {
	select {
	case v, ok = <-from:
	case <-ctx.Done():
	}
	return v, ok && ctx.Err() == nil
}

func (s *stream) work(ctx context.Context) {
	for t, ok := receive(ctx, s.tasks); ok; t, ok = receive(ctx, s.tasks) {
		var err error
		if t.chunk.Err == nil {
			err = t.step(ctx, t.chunk)
		}
		large := t.chunk.weight >= maxWeight/4
		if t.chunk.done <- err; large {
			runtime.Gosched() // the serial steps go first, since all else waits for them
		}
	}
}

// start hands a chunk to the workers, and to the next serial step, which waits for them.
func (s *stream) start(ctx context.Context, t task, room *semaphore.Weighted, next chan<- *Chunk) bool {
	return room.Acquire(ctx, t.chunk.weight) == nil && send(ctx, s.tasks, t) && send(ctx, next, t.chunk)
}

func (s *stream) wait(ctx context.Context, c *Chunk) bool {
	err, ok := receive(ctx, c.done)
	if err != nil {
		s.fail(err)
	}
	return ok && err == nil
}

func (s *stream) read(ctx context.Context, inputs iter.Seq[*Input]) {
	defer close(s.searched)
	var position int64
	search := s.search
	scout := scout{lanes: Locator{Lanes: s.Scouts}, search: func(c *Chunk) bool {
		return s.start(ctx, task{search, c}, s.ahead, s.searched)
	}}
	for input := range inputs {
		known := [2]*values{ReachRun: &s.all, ReachFile: s.files[input.Name]}
		if known[ReachFile] == nil && s.Spread != ReachRun {
			known[ReachFile] = new(values)
		}
		reader := format.NewReader(input.Reader, input.Name, input.Options)
		for last := false; !last; {
			start := s.Observe.Start()
			c := chunkPool.Get().(*Chunk)
			c.Piece, c.Err = reader.Next()
			size := 0
			if c.Err == nil {
				size = len(c.Piece.Raw)
			}
			s.Observe.Done("read", start, size, 0)
			c.weight = int64(min(max(size, minWeight), maxWeight))
			position += int64(max(size, minWeight))
			s.seq++
			c.Input, c.known, c.seq, c.end, last = input, known, s.seq, position, c.Last()
			if !scout.pass(ctx, c, s.fail) {
				return
			}
		}
	}
	scout.release(position)
}

func (s *stream) collect(ctx context.Context) {
	defer close(s.finished)
	var held []*Chunk
	var horizon uint32
	spread := s.spread
	release := func(upTo int64) bool {
		for ; len(held) > 0 && held[0].end <= upTo; held = held[1:] {
			held[0].horizon = horizon
			if !s.start(ctx, task{spread, held[0]}, s.behind, s.finished) {
				return false
			}
		}
		return true
	}
	for c, ok := receive(ctx, s.searched); ok && s.wait(ctx, c); c, ok = receive(ctx, s.searched) {
		s.ahead.Release(c.weight)
		upTo := c.end - lookBack
		if c.Err == nil {
			c.weight = int64(min(minWeight+c.Piece.Size()+len(c.Spans)*spanWeight, minBacklog/2))
			if err := s.learn(c); err != nil {
				s.fail(err)
				return
			}
			if c.Piece.Paused || s.Spread == ReachOff {
				upTo = c.end
			}
		}
		if held, horizon = append(held, c), c.seq; !release(upTo) {
			return
		}
	}
	if len(held) > 0 && ctx.Err() == nil {
		release(held[len(held)-1].end)
	}
}

func (s *stream) deliver(ctx context.Context, yield func([]*Chunk) error) error {
	var (
		batch   []*Chunk
		joint   seam
		failed  *Input
		widened bool
	)
	for {
		c, ok := receive(ctx, s.finished)
		if !ok || !s.wait(ctx, c) {
			return context.Cause(ctx)
		}
		switch {
		case c.Input == failed:
			s.release(c)
		case c.Err != nil:
			batch, joint, failed = append(batch, c), seam{}, c.Input
		default:
			joint.join(c)
			batch = append(batch, c)
		}
		if len(batch) == 0 || len(s.finished) > 0 && len(batch) < queued {
			continue
		}
		start := time.Now()
		if err := yield(batch); err != nil {
			return err
		}
		// Work on the findings themselves is not helped by a larger batch.
		if !widened && time.Since(start) > slow+time.Duration(findings(batch))*time.Microsecond/2 {
			s.behind.Release(maxBacklog - minBacklog)
			widened = true
		}
		for _, c := range batch {
			s.release(c)
		}
		batch = batch[:0]
	}
}

func findings(batch []*Chunk) (n int) {
	for _, c := range batch {
		n += len(c.Spans)
	}
	return n
}

func (s *stream) release(c *Chunk) {
	s.behind.Release(c.weight)
	if c.Piece != nil {
		c.Piece.Release()
	}
	*c = Chunk{
		Spans: c.Spans[:0], Tokens: c.Tokens[:0],
		learned: c.learned[:0], allowed: c.allowed[:0], repeats: c.repeats[:0], done: c.done,
	}
	chunkPool.Put(c)
}

package batch

import (
	"context"
	"io"
)

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }

// Until returns a writer that gives up when ctx ends, even if the reader of a
// pipe has stalled. What it was writing then may still be read, and must not change.
func Until(ctx context.Context, w io.Writer) io.Writer {
	type result struct {
		n   int
		err error
	}
	done := make(chan result, 1)
	return writerFunc(func(p []byte) (int, error) {
		if ctx.Err() == nil {
			go func() {
				n, err := w.Write(p)
				done <- result{n, err}
			}()
			select {
			case r := <-done:
				return r.n, r.err
			case <-ctx.Done():
			}
		}
		return 0, context.Cause(ctx)
	})
}

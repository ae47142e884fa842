package format

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/piighost/piighost/internal/hint"
)

const (
	// patience is how long complete lines wait for more input.
	patience = 20 * time.Millisecond
	// chunkSize is what one read of a live stream takes: a full pipe.
	chunkSize = 64 << 10
)

// A source reads an input as UTF-8, and notices when a live one stalls.
type source struct {
	r   io.Reader
	err error // io.EOF at the end

	live    bool
	eager   bool          // an incomplete line is due too
	due     bool          // something has been read that a stall should flush
	waited  time.Duration // spent waiting for input while something was due
	chunk   []byte
	pending bool // a goroutine is reading into chunk
	results chan result

	form
	decoder transform.Transformer
	undone  []byte // UTF-16 not yet decoded
}

type result struct {
	n   int
	err error
}

// isLive reports whether a read from r may have to wait for a writer.
func isLive(r io.Reader) bool {
	switch r := r.(type) {
	case *os.File:
		info, err := r.Stat()
		return err != nil || !info.Mode().IsRegular()
	case io.Seeker, interface{ Len() int }:
		return false
	}
	return true
}

func (s *source) stalled() bool { return s.due && s.waited >= patience }

// ready reports whether a live reader says that it has input waiting. Such a read is
// not timed, so that a busy machine does not pass for a stalled writer.
func (s *source) ready() bool {
	r, ok := s.r.(interface{ Ready() bool })
	return ok && !s.pending && r.Ready()
}

// fill appends to buf until it has n bytes or more, or the input ends or stalls.
func (s *source) fill(buf []byte, n int) []byte {
	for len(buf) < n && s.err == nil && !s.stalled() {
		had := len(buf)
		if s.live && !s.ready() {
			buf = s.await(buf)
		} else {
			buf = s.read(buf, n)
		}
		if s.wide != nil {
			buf = s.narrow(buf, had)
		}
		if s.swapped {
			swapLineEnds(buf[had:])
		}
		s.due = s.due || s.live && (s.eager && len(buf) > had || bytes.IndexByte(buf[had:], '\n') >= 0)
	}
	return buf
}

// read reads once, straight into buf, which grows with the input so that a tiny one stays cheap.
func (s *source) read(buf []byte, limit int) []byte {
	if len(buf) == cap(buf) {
		buf = slices.Grow(buf, max(4<<10, min(7*len(buf), limit+maxContext-len(buf))))
	}
	var n int
	n, s.err = s.r.Read(buf[len(buf):min(cap(buf), max(limit, len(buf)+minContext))])
	return buf[:len(buf)+n]
}

// await reads once, but gives up when patience runs out. The read then goes on
// in the background, and the next call takes its result. Only the time spent
// here counts, so a slow consumer is never taken for a slow producer.
func (s *source) await(buf []byte) []byte {
	if s.results == nil {
		s.results, s.chunk = make(chan result, 1), make([]byte, 4<<10)
	}
	if !s.pending {
		s.pending = true
		go func() {
			n, err := s.r.Read(s.chunk)
			s.results <- result{n, err}
		}()
	}
	var timeout <-chan time.Time
	if s.due {
		timeout = time.After(patience - s.waited)
		defer func(start time.Time) { s.waited += time.Since(start) }(time.Now())
	}
	select {
	case got := <-s.results:
		s.pending, s.err = false, got.err
		buf = append(buf, s.chunk[:got.n]...)
		if got.n == len(s.chunk) && got.n < chunkSize {
			s.chunk = make([]byte, chunkSize)
		}
	case <-timeout:
	}
	return buf
}

// sniff switches to UTF-16 if head, all that was read so far, starts with its byte-order mark.
func (s *source) sniff(head []byte) []byte {
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")): // UTF-32
		return head
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		s.wide = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		s.wide = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	default:
		return head
	}
	s.decoder = s.wide.NewDecoder()
	return s.narrow(head, 0)
}

// narrow turns buf[from:] from UTF-16 into UTF-8. What would not come back as it was is an error.
func (s *source) narrow(buf []byte, from int) []byte {
	s.undone = append(s.undone, buf[from:]...)
	buf = slices.Grow(buf[:from], len(s.undone)*3/2+4)
	// With room for all, the only error is a character cut short, which stays in undone.
	n, used, _ := s.decoder.Transform(buf[from:cap(buf)], s.undone, s.err != nil)
	buf = buf[:from+n]
	if bytes.Contains(buf[from:], []byte("\ufffd")) && !bytes.Equal(form{wide: s.wide}.original(buf[from:]), s.undone[:used]) {
		s.err = hint.With(errors.New("damaged UTF-16: it holds half a character"),
			"save it again as UTF-8, or convert it with iconv -c -f UTF-16 -t UTF-8")
	}
	s.undone = append(s.undone[:0], s.undone[used:]...)
	return buf
}

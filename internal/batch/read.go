package batch

import (
	"bufio"
	"bytes"
	"io"
	"iter"
	"math"
	"os"
	"runtime"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/piighost/piighost/locate"
)

const (
	// Files up to smallFile bytes are read ahead on all cores, in groups of up to groupFiles or groupBytes.
	smallFile  = 64 << 10
	groupFiles = 64
	groupBytes = 256 << 10
)

// A source is an open file, with any compression undone.
type source struct {
	io.Reader
	close func()
}

// open never fails: an error comes out of the first Read, in its turn.
func (s *Set) open(f *File) source {
	file := os.Stdin
	if f.err != nil {
		return source{failing{f.err}, func() {}}
	}
	if f.Path != Stdin {
		var err error
		if file, err = os.Open(f.Path); err != nil {
			return source{failing{err}, func() {}}
		}
	}
	var raw io.Reader = file
	if f.Path == Stdin && f.mode.IsRegular() {
		raw = io.NewSectionReader(file, f.start, math.MaxInt64-f.start)
	} else if !f.mode.IsRegular() {
		widenPipe(file)
	}
	buffered := bufio.NewReaderSize(counting{raw, &s.read}, 16)
	src := unpack(f, buffered)
	if src.Reader == buffered && !f.mode.IsRegular() {
		src.Reader = pipe{buffered, file}
	}
	return source{src.Reader, func() {
		if src.close(); f.Path != Stdin {
			_ = file.Close() // it was only read
		}
	}}
}

// A pipe is a live input that can tell whether a read would have to wait.
type pipe struct {
	*bufio.Reader
	file *os.File
}

func (p pipe) Ready() (ready bool) {
	if conn, err := p.file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) {
			n, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
			ready = n > 0
		})
	}
	return ready || p.Buffered() > 0
}

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

type counting struct {
	io.Reader
	total *atomic.Int64
}

func (c counting) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.total.Add(int64(n))
	return n, err
}

// preload reads a small file into memory, and gives nil for any other.
func (s *Set) preload(f *File) io.Reader {
	if !f.small() {
		return nil
	}
	data, err := os.ReadFile(f.Path)
	if err != nil {
		return failing{err}
	}
	if packingOf(data) != nil {
		return nil
	}
	s.read.Add(int64(len(data)))
	return bytes.NewReader(data)
}

func (f *File) small() bool {
	return f.err == nil && f.mode.IsRegular() && f.size <= smallFile && f.Path != Stdin
}

// A group is some files in a row, with those that were read ahead.
type group struct {
	files   []*File
	readers []io.Reader
	ready   chan struct{}
}

// groupLength returns how many of files make the next group.
func groupLength(files []*File) (n int) {
	for size := int64(0); n < min(len(files), groupFiles) && size < groupBytes; n++ {
		size += files[n].size
	}
	return n
}

// readAhead sends the files in groups, which other goroutines fill, until stop is closed.
func (s *Set) readAhead(groups chan<- *group, stop <-chan struct{}) {
	defer close(groups)
	for rest := s.Files; len(rest) > 0; {
		n := groupLength(rest)
		g := &group{rest[:n], make([]io.Reader, n), make(chan struct{})}
		go func() {
			defer close(g.ready)
			for i, f := range g.files {
				g.readers[i] = s.preload(f)
			}
		}()
		select {
		case groups <- g:
			rest = rest[n:]
		case <-stop:
			return
		}
	}
}

// Inputs yields each file as an input whose Tag is the *File.
func (s *Set) Inputs() iter.Seq[*locate.Input] {
	return func(yield func(*locate.Input) bool) {
		groups, stop := make(chan *group, runtime.GOMAXPROCS(0)), make(chan struct{})
		defer close(stop)
		go s.readAhead(groups, stop)
		for g := range groups {
			<-g.ready
			for i, f := range g.files {
				src := source{g.readers[i], func() {}}
				if src.Reader == nil {
					src = s.open(f)
				}
				more := yield(s.input(f, src.Reader))
				if src.close(); !more {
					return
				}
			}
		}
	}
}

func (s *Set) input(f *File, r io.Reader) *locate.Input {
	input := &locate.Input{Name: f.Path, Reader: r, Options: s.Options, Tag: f}
	input.Options.Steady = f.mode.IsRegular()
	return input
}

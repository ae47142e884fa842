package batch

import (
	"bytes"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/piighost/piighost/locate"
)

// A Result is one finding of Locate. It is valid only during the call that it is passed to.
type Result struct {
	locate.Finding
	Value []byte
	// InName says that the finding is in the path, to which its offsets then refer.
	InName bool
	// A secret may be longer than any piece of input, and so comes in parts:
	// Open says that the next result may be more of it, and Rest that this one is.
	Open, Rest bool
	// The chunk, its findings, and this one's index there.
	chunk    *locate.Chunk
	findings []locate.Finding
	index    int
}

// A Reporter takes the results of Locate.
type Reporter interface {
	Report(*Result) error
	// Flush is called whenever all that was found so far has been reported.
	Flush() error
}

// Locate searches the set, and with names set the files' paths too, after all their content.
func Locate(ctx context.Context, run *locate.Run, s *Set, names bool, to Reporter) error {
	var (
		tracker  locate.Tracker
		findings []locate.Finding
		paths    = pathCursor{files: s.Files, searched: (*File).searchedPath}
		open     bool
	)
	return run.Scan(ctx, s.inputsAndNames(names), func(chunks []*locate.Chunk) error {
		for _, c := range chunks {
			if c.Err != nil {
				tracker, open = locate.Tracker{}, false
				s.fail(c.Input.Tag.(*File), c.Err)
				continue
			}
			resumed := open
			open = cutAtEnds(c, resumed)
			findings = tracker.Place(findings[:0], c, c.Spans)
			r := Result{InName: c.Input.FileNames, chunk: c, findings: findings}
			for r.index, r.Finding = range findings {
				r.Rest, r.Open = resumed && r.index == 0, open && r.index == len(findings)-1
				if r.Value = c.Value(c.Spans[r.index]); r.InName {
					paths.place(&r.Finding)
				}
				if err := to.Report(&r); err != nil {
					return err
				}
			}
		}
		return to.Flush()
	})
}

// cutAtEnds gives c a first span for the rest of a secret that it resumes, and
// reports whether it ends in a secret, which it then cuts there.
func cutAtEnds(c *locate.Chunk, resumed bool) (open bool) {
	p := c.Piece
	if resumed {
		c.Spans = slices.Insert(c.Spans, 0, locate.Span{Start: p.From, End: p.From + c.Carried, Type: locate.Secret})
	}
	if len(c.Spans) == 0 || p.Last || c.Input.FileNames {
		return false
	}
	last := &c.Spans[len(c.Spans)-1]
	if open = last.Type == locate.Secret && last.End >= p.To; open {
		last.End = p.To
	}
	return open
}

func (s *Set) inputsAndNames(names bool) iter.Seq[*locate.Input] {
	return func(yield func(*locate.Input) bool) {
		for input := range s.Inputs() {
			if !yield(input) {
				return
			}
		}
		if names {
			paths := make([]string, len(s.Files))
			for i, f := range s.Files {
				paths[i] = f.searchedPath()
			}
			yield(namesInput(paths))
		}
	}
}

// searchedPath is the end of the path that would be committed or shipped with the file.
// Where an absolute path leads through, such as a home folder, is not part of the data.
func (f *File) searchedPath() string {
	if strings.HasPrefix(f.Path, "/") && strings.HasSuffix(f.Path, f.rel) {
		return f.rel
	}
	return f.Path
}

// A pathCursor finds the file whose name holds a rising offset into namesInput's text.
type pathCursor struct {
	files    []*File
	searched func(*File) string // the end of its path that is in the text
	start    int64
}

func (p *pathCursor) place(f *locate.Finding) {
	const framing = int64(len("/\x00\x00"))
	for len(p.files) > 1 && f.Start >= p.start+int64(len(p.searched(p.files[0])))+framing {
		p.start += int64(len(p.searched(p.files[0]))) + framing
		p.files = p.files[1:]
	}
	path := p.files[0].Path
	shift := int64(len(path)-len(p.searched(p.files[0]))) - p.start - 1
	clamp := func(at int64) int64 { return min(max(at+shift, 0), int64(len(path))) }
	f.Path, f.Start, f.End = path, clamp(f.Start), clamp(f.End)
	f.CharStart, f.CharEnd = int64(len([]rune(path[:f.Start]))), int64(len([]rune(path[:f.End])))
	f.Line, f.Column = 1, f.CharStart+1
}

// Context returns up to about n bytes of the finding's line on each side of
// it, with each other finding there replaced by its type.
func (r *Result) Context(n int) (before, after []byte) {
	if r.InName {
		return nil, nil
	}
	p := r.chunk.Piece
	offset := func(at int64) int { return int(min(max(at-p.Offset, 0), int64(len(p.Raw)))) }
	// What the previous piece's last finding took is not known in input bytes, so then its line is not shown.
	floor := 0
	if r.chunk.Carried > 0 {
		floor = offset(r.findings[0].Start)
	}
	for i, end := r.index-1, offset(r.Start); ; i-- {
		start := floor
		if i >= 0 {
			start = offset(r.findings[i].End)
		}
		gap := p.Raw[min(max(start, end-n), end):end]
		cut := bytes.LastIndexByte(gap, '\n') + 1
		if before = append(bytes.Clone(gap[cut:]), before...); cut > 0 || i < 0 || len(before) >= n {
			break
		}
		before, end = append([]byte("<"+r.findings[i].Type+">"), before...), offset(r.findings[i].Start)
	}
	for i, start := r.index+1, offset(r.End); ; i++ {
		end := len(p.Raw)
		if i < len(r.findings) {
			end = offset(r.findings[i].Start)
		}
		gap, _, cut := bytes.Cut(p.Raw[start:max(start, min(end, start+n))], []byte("\n"))
		if after = append(after, gap...); cut || i >= len(r.findings) || len(after) >= n {
			break
		}
		after, start = append(after, "<"+r.findings[i].Type+">"...), offset(r.findings[i].End)
	}
	// Without its NUL bytes, UTF-16 is mostly readable.
	clean := func(b []byte) []byte { return bytes.ReplaceAll(b, []byte{0}, nil) }
	return clean(before), bytes.TrimSuffix(clean(after), []byte("\r"))
}

package batch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/piighost/piighost/internal/format"
	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/redact"
	"github.com/piighost/piighost/restore"
)

// In place, files are replaced in waves of this many files or bytes, each after one flush to disk.
const waveFiles, waveBytes = 8192, 256 << 20

// A redaction takes a Redactor's output, file by file.
type redaction struct {
	*output
	sink    io.Writer // the stream, if there is one
	writers errgroup.Group
	pending []whole
	current *draft
	drafts  map[*File]*draft // finished, and not yet published
	size    int              // of those drafts
	names   []byte           // the last input of names, redacted
}

// A whole is a small output, written by another goroutine.
type whole struct {
	draft *draft
	data  []byte
}

// Redact redacts the set into dest. A tree's files get their names only at
// the end, when all that could spread to a name is known.
func Redact(ctx context.Context, r *redact.Redactor, s *Set, dest Dest) (err error) {
	o, err := dest.prepare(s)
	if err != nil {
		return err
	}
	job := &redaction{output: o, sink: Until(ctx, o.stream), drafts: map[*File]*draft{}}
	job.writers.SetLimit(runtime.GOMAXPROCS(0))
	defer func() { err = errors.Join(err, o.end()) }()
	err = r.Stream(ctx, job.inputs(), job.write)
	if err = errors.Join(err, job.settle()); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if o.tree {
		return job.publishTree(splitNames(job.names))
	}
	return job.publishWave()
}

// Screen is a first pass over the regular files, and over the names that a tree would get. It stores and writes nothing.
func Screen(ctx context.Context, r *redact.Redactor, s *Set, dest Dest) error {
	if err := r.Screen(ctx, s.Regular().Inputs()); err != nil || !dest.mirrors(s) {
		return err
	}
	places, files := s.places(), slices.Concat(s.folders, s.Files)
	err := r.Screen(ctx, slices.Values([]*locate.Input{namesInput(places)}))
	if refusal, ok := errors.AsType[*redact.RefusedError](err); ok {
		paths := pathCursor{files: files, searched: func(f *File) string { return f.rel }}
		for i := range refusal.Findings {
			paths.place(&refusal.Findings[i])
			refusal.Findings[i].Path = "the name " + refusal.Findings[i].Path
		}
	}
	return err
}

// inputs yields the files, each after the name that gzip stored in it, and then a tree's names.
func (j *redaction) inputs() iter.Seq[*locate.Input] {
	return func(yield func(*locate.Input) bool) {
		for input := range j.set.Inputs() {
			f := input.Tag.(*File)
			if j.stream == nil && f.packing != nil && f.packing.header.Name != "" {
				stored := namesInput([]string{f.packing.header.Name})
				if stored.Tag = f; !yield(stored) {
					return
				}
			}
			if !yield(input) {
				return
			}
		}
		if j.tree {
			yield(namesInput(j.set.places()))
		}
	}
}

func (j *redaction) write(out redact.Output) error {
	f, _ := out.Input.Tag.(*File)
	switch {
	case out.Input.FileNames:
		if j.names = append(j.names, out.Bytes...); out.Last && f != nil {
			name := splitNames(j.names)[0]
			f.renamed, f.packing.header.Name, j.names = name != f.packing.header.Name, name, nil
		}
		return out.Err
	case out.Err != nil:
		if j.current != nil {
			j.discard(j.current)
			j.current = nil
		}
		j.set.fail(f, out.Err)
		return nil
	case j.stream != nil:
		if len(out.Bytes) == 0 {
			return nil
		}
		_, err := j.sink.Write(out.Bytes)
		return j.failure(nil, err)
	}
	return j.writeDraft(f, out)
}

func (s *Set) fail(f *File, err error) {
	advice := "it is left out; --exclude skips a file in a folder"
	if errors.Is(err, format.ErrBinary) {
		advice = "export it as text, skip it with --exclude, or force it with --format text"
	}
	if hint.Of(err) != "" || errors.As(err, new(*restore.UnresolvedError)) { // that file was written
		advice = hint.Of(err)
	}
	s.Failed(hint.With(pathError(f.Path, err), advice))
}

func (j *redaction) writeDraft(f *File, out redact.Output) (err error) {
	small := j.current == nil && out.Last
	if j.current == nil {
		j.current = j.newDraft(f)
		j.current.changed = f.renamed
	}
	d := j.current
	d.changed = d.changed || out.Changed
	j.size += len(out.Bytes)
	switch {
	case small && j.InPlace && !d.changed:
	case small:
		if j.pending = append(j.pending, whole{d, bytes.Clone(out.Bytes)}); len(j.pending) == groupFiles || len(out.Bytes) > smallFile {
			j.writePending()
		}
	default:
		err = j.fill(d, out.Bytes, out.Last)
	}
	if err != nil || !out.Last {
		return err
	}
	j.drafts[f], j.current = d, nil
	if j.InPlace && (len(j.drafts) >= waveFiles || j.size >= waveBytes) {
		return errors.Join(j.settle(), j.publishWave())
	}
	return nil
}

// fill writes the next part of a draft. In place, a folder that can't be written to fails only its own files.
func (j *redaction) fill(d *draft, data []byte, last bool) (err error) {
	if d.file == nil && d.denied == nil {
		if err = j.create(d, 0o666); j.InPlace && (errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)) {
			d.denied = j.failure(d, err)
		}
	}
	if d.denied != nil {
		return nil
	}
	if err == nil {
		_, err = d.Write(data)
	}
	if err == nil && last {
		err = d.close()
	}
	return j.failure(d, err)
}

// writePending hands the small outputs to a goroutine.
func (j *redaction) writePending() {
	files := j.pending
	j.pending = nil
	j.writers.Go(func() error {
		for _, w := range files {
			w.draft.atOnce = true
			if err := j.fill(w.draft, w.data, true); err != nil {
				return err
			}
		}
		return nil
	})
}

// settle waits until all finished drafts are written.
func (j *redaction) settle() error {
	j.writePending()
	return j.writers.Wait()
}

// publishWave puts the finished drafts in place, when there is no tree.
func (j *redaction) publishWave() error {
	if j.InPlace {
		if err := j.flush(); err != nil {
			return err
		}
	}
	for _, f := range j.set.Files {
		switch d := j.drafts[f]; {
		case d == nil:
		case j.InPlace && !d.changed:
			j.discard(d)
		case d.denied != nil:
			j.discard(d)
			j.set.Failed(d.denied)
		default:
			if err := j.publish(d, j.place(f)); err != nil {
				j.set.Failed(err)
			}
		}
	}
	clear(j.drafts)
	j.size = 0
	return nil
}

// flush makes sure that the drafts are on disk before the only other copy of their text goes.
func (j *redaction) flush() error {
	if len(j.drafts) > 16 {
		syscall.Sync() //nolint:errcheck // it has no result on Linux
		return nil
	}
	for _, d := range j.drafts {
		if !d.changed || d.denied != nil {
			continue
		}
		file, err := os.Open(d.path)
		if err == nil {
			err = errors.Join(file.Sync(), file.Close())
		}
		if err != nil {
			return j.failure(d, err)
		}
	}
	return nil
}

// publishTree gives the folders, and then the files, the masked names.
func (j *redaction) publishTree(names []string) error {
	if len(names) != len(j.set.folders)+len(j.set.Files) {
		return errors.New("a rule matched across two file names")
	}
	if err := j.makeFolders(names); err != nil {
		return err
	}
	taken := takenByFolders(names, len(j.set.folders))
	for i, f := range j.set.Files {
		if d := j.drafts[f]; d != nil {
			name := unique(names[len(j.set.folders)+i], taken)
			if err := j.publish(d, filepath.Join(j.Out, name)); err != nil {
				j.set.Failed(err)
			}
		}
	}
	return nil
}

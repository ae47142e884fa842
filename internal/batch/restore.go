package batch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/restore"
)

// Restore restores the set into dest. A file that has an unresolved
// placeholder replaces no existing file, since <SECRET> must not land on a
// real password. It returns at once when ctx ends, even if a read is blocked.
//
// If inspect is not nil it gets each input too, as it passes.
func Restore(ctx context.Context, r *restore.Restorer, s *Set, dest Dest, inspect func(*locate.Input) error) (err error) {
	o, err := dest.prepare(s)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, o.end()) }()
	done := make(chan error, 1)
	go func() { done <- (&restoration{output: o, restorer: r, inspect: inspect}).all(ctx) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

type restoration struct {
	*output
	restorer *restore.Restorer
	inspect  func(*locate.Input) error
	failures sync.Map // *File to the error that concerns it alone
}

func (j *restoration) all(ctx context.Context) error {
	targets, err := j.targets()
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	if group.SetLimit(1); j.tree {
		group.SetLimit(runtime.GOMAXPROCS(0))
	}
	for start := 0; start < len(targets); {
		end := start + groupLength(j.set.Files[start:])
		files, places := j.set.Files[start:end], targets[start:end]
		group.Go(func() (err error) {
			for i := 0; i < len(files) && err == nil && ctx.Err() == nil; i++ {
				err = j.one(files[i], places[i])
			}
			return err
		})
		start = end
	}
	err = group.Wait()
	for _, f := range j.set.Files {
		if failure, ok := j.failures.Load(f); ok {
			j.set.fail(f, failure.(error))
		}
	}
	return err
}

// targets returns where each file goes. In a tree, its name is restored too.
func (j *restoration) targets() ([]string, error) {
	if !j.tree {
		targets := make([]string, len(j.set.Files))
		if j.stream == nil {
			targets[0] = j.place(j.set.Files[0])
		}
		return targets, nil
	}
	names := j.set.places()
	for i, name := range names {
		restored, err := j.restorer.Name(name)
		if err != nil {
			return nil, err
		}
		if names[i] = restored; name != "" && !filepath.IsLocal(restored) {
			return nil, fmt.Errorf("%s would be restored to a place outside %s", name, j.Out)
		}
	}
	if err := j.makeFolders(names); err != nil {
		return nil, hint.With(fmt.Errorf("can't create a folder in %s: %w", j.Out, rootCause(err)), hint.Of(err))
	}
	names, taken := names[len(j.set.folders):], takenByFolders(names, len(j.set.folders))
	for i, name := range names {
		names[i] = filepath.Join(j.Out, unique(name, taken))
	}
	return names, nil
}

// rootCause drops the paths from an error, since a restored one holds values.
func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// one restores a file, and returns only an error that ends the run.
func (j *restoration) one(f *File, target string) error {
	src := j.set.open(f)
	defer src.close()
	if j.stream != nil {
		return j.sort(f, j.copy(j.stream, nil, src.Reader, f))
	}
	if f.packing != nil {
		var err error
		if f.packing.header.Name, err = j.restorer.Name(f.packing.header.Name); err != nil {
			return err
		}
	}
	d := j.newDraft(f)
	if err := j.create(d, 0o600); err != nil {
		return j.failure(d, err)
	}
	err := j.copy(d, d, src.Reader, f)
	unresolved := errors.As(err, new(*restore.UnresolvedError))
	if _, missing := os.Lstat(target); unresolved && missing == nil {
		err = hint.With(err, "the existing output file was left as it is; write to a new one, or pass --unresolved keep")
	} else if err == nil || unresolved {
		if err := j.failure(d, d.close()); err != nil {
			return err
		}
		return errors.Join(j.publish(d, target), j.sort(f, err))
	}
	j.discard(d)
	return j.sort(f, err)
}

func (j *restoration) copy(dst io.Writer, d *draft, src io.Reader, f *File) (err error) {
	if j.inspect != nil {
		passed, tap := io.Pipe()
		inspected := make(chan error, 1)
		go func() {
			input := j.set.input(f, passed)
			input.Options.Steady = true
			err := j.inspect(input)
			_, _ = io.Copy(io.Discard, passed) // so that restoring goes on
			inspected <- err
		}()
		src = io.TeeReader(src, tap)
		defer func() { err = errors.Join(err, tap.Close(), <-inspected) }()
	}
	input := j.set.input(f, src)
	return j.restorer.Copy(writerFunc(func(p []byte) (int, error) {
		n, err := dst.Write(p)
		return n, j.failure(d, err)
	}), input.Reader, input.Name, input.Options)
}

// sort keeps an error that concerns only f for later, and returns any other.
func (j *restoration) sort(f *File, err error) error {
	if errors.As(err, new(restore.InputError)) || errors.As(err, new(*restore.UnresolvedError)) {
		j.failures.Store(f, err)
		return nil
	}
	return err
}

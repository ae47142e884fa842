package batch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/piighost/piighost/internal/hint"
)

// A Dest is where output goes. The zero Dest is standard output.
type Dest struct {
	// Out is a file, for one input, or the folder that mirrors the inputs.
	Out     string
	InPlace bool
	// Protect lists files that no output may replace, besides the inputs.
	Protect []string
}

// An output puts the results of one run where a Dest says.
type output struct {
	Dest
	set *Set
	// stream takes all results one after another. It is nil when each goes to a file of its own.
	stream    *os.File
	tree      bool
	protected map[identity]string
	staging
}

func (d Dest) newOutput(s *Set) *output {
	o := &output{Dest: d, set: s, protected: map[identity]string{}}
	for _, f := range s.Files {
		if f.mode.IsRegular() && !d.InPlace {
			o.protected[f.id] = "an input"
		}
	}
	for _, path := range d.Protect {
		if info, err := os.Stat(path); err == nil {
			o.protected[identify(info)] = path
		}
	}
	return o
}

// CheckSideFile refuses another file that a run writes, such as a report, if it would overwrite something that matters.
func (d Dest) CheckSideFile(s *Set, path string) error {
	if d.Out != "" && filepath.Clean(d.Out) == filepath.Clean(path) {
		return fmt.Errorf("%s would overwrite the output", path)
	}
	info, err := os.Stat(path)
	return d.newOutput(s).check(path, info, err)
}

// mirrors reports whether the output is a tree.
func (d Dest) mirrors(s *Set) bool {
	info, err := os.Stat(d.Out)
	return d.Out != "" && (s.tree || strings.HasSuffix(d.Out, "/") || err == nil && info.IsDir())
}

// prepare refuses an output that would overwrite something that matters, before any is written.
func (d Dest) prepare(s *Set) (*output, error) {
	o := d.newOutput(s)
	if d.InPlace {
		return o, o.checkInPlace()
	}
	if d.Out == "" {
		o.stream = os.Stdout
		widenPipe(o.stream)
		info, err := o.stream.Stat()
		return o, o.check("standard output", info, err)
	}
	info, err := os.Stat(d.Out)
	switch o.tree = d.mirrors(s); {
	case o.tree && err == nil && !info.IsDir():
		return nil, hint.With(fmt.Errorf("%s is not a folder", d.Out), "with several inputs or a folder, --out names a folder")
	case o.tree:
		return o, o.prepareTree()
	case err == nil && !info.Mode().IsRegular(): // a device or a named pipe
		o.stream, err = os.OpenFile(d.Out, os.O_WRONLY, 0)
		return o, err
	}
	return o, o.check(d.Out, info, err)
}

// check takes the result of a Stat of path, and refuses to overwrite what is protected.
func (o *output) check(path string, info fs.FileInfo, err error) error {
	if err != nil {
		return nil // there is nothing to overwrite, or writing will say what is wrong
	}
	if what, ok := o.protected[identify(info)]; ok {
		return hint.With(fmt.Errorf("%s would overwrite %s", path, what), "write somewhere else; redact has --in-place for replacing its inputs")
	}
	return nil
}

func (o *output) checkInPlace() error {
	seen := map[string]bool{}
	for _, f := range o.set.Files {
		if f.Path == Stdin || f.err == nil && !f.mode.IsRegular() {
			return hint.With(pathError(f.Path, errors.New("only a regular file can be replaced")), "name files or folders, or use --out")
		}
		if what, ok := o.protected[f.id]; ok {
			return fmt.Errorf("%s would overwrite %s", f.Path, what)
		}
	}
	// A file that is named twice is replaced once.
	o.set.Files = slices.DeleteFunc(o.set.Files, func(f *File) bool {
		path, _ := filepath.Abs(f.Path)
		twice := seen[path]
		seen[path] = true
		return twice
	})
	return nil
}

func (o *output) prepareTree() error {
	_, missing := os.Stat(o.Out)
	places := make(map[string]*File, len(o.set.Files))
	for _, f := range o.set.Files {
		if f.Path == Stdin {
			return hint.With(errors.New("standard input has no name to get in a folder"), "give --out the name of a file")
		}
		if other := places[f.rel]; other != nil && f.err == nil {
			return hint.With(fmt.Errorf("%s and %s would be written to the same place", other.Path, f.Path), "name a folder that holds both")
		}
		if places[f.rel] = f; missing == nil && f.err == nil {
			target := filepath.Join(o.Out, f.rel)
			info, err := os.Stat(target)
			if err := o.check(target, info, err); err != nil {
				return err
			}
		}
	}
	return o.openTree()
}

// place returns the file that is written for f when there is no tree, with links followed.
func (o *output) place(f *File) string {
	path := o.Out
	if o.InPlace {
		path = f.Path
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	return path
}

// Package batch runs locate, redact and restore over files and folders: it
// walks them, undoes and redoes compression, and puts each output in place
// whole or not at all.
package batch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/piighost/piighost/internal/format"
	"github.com/piighost/piighost/internal/hint"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// A File is one input, or a folder that an output tree mirrors.
type File struct {
	// Path is as the user gave it, joined with the way down from there.
	Path string
	// rel is its place in an output tree.
	rel      string
	mode     fs.FileMode
	size     int64
	modified int64
	id       identity
	start    int64 // where standard input stood
	err      error // why it could not be listed
	packing  *packing
	renamed  bool // the name that gzip stored was masked
}

// An identity is the same for all paths to one file.
type identity struct{ device, inode uint64 }

func identify(info fs.FileInfo) identity {
	stat := info.Sys().(*syscall.Stat_t)
	return identity{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev is narrower on some systems
}

func newFile(path, rel string, info fs.FileInfo) *File {
	return &File{Path: path, rel: rel, mode: info.Mode(), size: info.Size(), modified: info.ModTime().UnixNano(), id: identify(info)}
}

// A Filter chooses among the files in a folder. A pattern without a slash
// matches a name at any depth, and one with a slash a path from the folder.
type Filter struct {
	Include, Exclude []string
	// Drafts also takes what a killed run left behind: no input to mirror, but a gate must see it.
	Drafts bool
}

// A Set is the inputs of a run, in a fixed order.
type Set struct {
	Files []*File
	// Options says how the files are read.
	Options format.Options
	// Skipped counts the symbolic links and special files in folders, which are not read.
	Skipped int
	// Failed is told, in order, of each file that can't be read or written. The others go on.
	Failed func(error)

	folders []*File
	tree    bool // more than one file could be meant
	read    atomic.Int64
}

// List finds the files that paths name. No path at all is standard input.
func List(paths []string, filter Filter) (*Set, error) {
	for _, pattern := range slices.Concat(filter.Include, filter.Exclude) {
		if !doublestar.ValidatePattern(pattern) {
			return nil, hint.With(fmt.Errorf("%q is not a valid pattern", pattern), "write it like '*.json' or 'logs/**/*.gz'")
		}
	}
	if len(paths) == 0 {
		paths = []string{Stdin}
	}
	s := &Set{tree: len(paths) > 1}
	for _, root := range paths {
		info, err := stat(root)
		if err != nil {
			return nil, hint.With(pathError(root, err), "check the path; - reads standard input")
		}
		abs, _ := filepath.Abs(root)
		f := newFile(root, filepath.Base(abs), info)
		switch {
		case root == Stdin:
			f.start, _ = os.Stdin.Seek(0, io.SeekCurrent)
			s.Files = append(s.Files, f)
		case !info.IsDir():
			s.Files = append(s.Files, f)
		default:
			if s.tree = true; len(paths) == 1 {
				f.rel = "."
			}
			s.walk(f, "", filter, len(filter.Include) == 0)
		}
	}
	return s, nil
}

func stat(path string) (fs.FileInfo, error) {
	if path == Stdin {
		return os.Stdin.Stat()
	}
	return os.Stat(path)
}

// pathError words an error as "path: reason".
func pathError(path string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	if path == Stdin {
		path = "standard input"
	}
	return fmt.Errorf("%s: %w", path, err)
}

// walk adds what is in folder, which lies at below from its root, sorted by name.
func (s *Set) walk(folder *File, below string, filter Filter, included bool) {
	entries, err := os.ReadDir(folder.Path)
	if err != nil {
		s.Files = append(s.Files, &File{Path: folder.Path, err: err})
		return
	}
	files, folders := len(s.Files), len(s.folders)
	s.folders = append(s.folders, folder)
	for _, entry := range entries {
		name := entry.Name()
		at := path.Join(below, name)
		wanted := included || matches(filter.Include, at, name)
		if name == ".git" || isDraft(name) && !filter.Drafts || matches(filter.Exclude, at, name) || !wanted && !entry.IsDir() {
			continue
		}
		full := filepath.Join(folder.Path, name)
		if full == Stdin {
			full = "./" + full
		}
		switch info, err := entry.Info(); {
		case err != nil:
			s.Files = append(s.Files, &File{Path: full, err: err})
		case info.IsDir():
			s.walk(newFile(full, path.Join(folder.rel, name), info), at, filter, wanted)
		case info.Mode().IsRegular():
			s.Files = append(s.Files, newFile(full, path.Join(folder.rel, name), info))
		default:
			s.Skipped++
		}
	}
	if !included && len(s.Files) == files {
		s.folders = s.folders[:folders]
	}
}

func matches(patterns []string, below, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if pattern = strings.TrimSuffix(pattern, "/"); !strings.Contains(pattern, "/") {
			return doublestar.MatchUnvalidated(pattern, name)
		}
		return doublestar.MatchUnvalidated(strings.TrimPrefix(path.Clean(pattern), "/"), below)
	})
}

// Without takes the run's own files, such as its vault, out of the folders that hold them.
func (s *Set) Without(paths ...string) {
	for _, own := range paths {
		s.without(os.Stat(own))
	}
}

// WithoutStdout does the same for the file that standard output goes to.
func (s *Set) WithoutStdout() { s.without(os.Stdout.Stat()) }

func (s *Set) without(own fs.FileInfo, err error) {
	if err == nil && s.tree && own.Mode().IsRegular() {
		s.Files = slices.DeleteFunc(s.Files, func(f *File) bool { return f.id == identify(own) })
	}
}

// Regular returns the part of the set that can be read twice.
func (s *Set) Regular() *Set {
	files := slices.DeleteFunc(slices.Clone(s.Files), func(f *File) bool { return !f.mode.IsRegular() })
	return &Set{Files: files, Options: s.Options}
}

// Size returns the number of bytes to read, or 0 if a pipe makes that unknown.
func (s *Set) Size() (total int64) {
	for _, f := range s.Files {
		if !f.mode.IsRegular() {
			return 0
		}
		total += f.size - f.start
	}
	return total
}

// Read returns the number of bytes read so far. It may be called at any time.
func (s *Set) Read() int64 { return s.read.Load() }

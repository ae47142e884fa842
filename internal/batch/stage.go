package batch

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/piighost/piighost/internal/hint"
)

// staging keeps track of the files and folders that are not final yet.
type staging struct {
	ending sync.RWMutex
	ended  bool
	folder string   // where a tree's drafts are
	lock   *os.File // on the folder that holds that one
	loose  sync.Map // the paths of the other drafts
	made   []*File  // the folders created, each with the mode that it is to get
}

const draftPrefix = ".piighost-"

// isDraft tells a draft's name from a user's own, such as .piighost-baseline.json.
func isDraft(name string) bool {
	rest, ok := strings.CutPrefix(name, draftPrefix)
	return ok && len(rest) >= 26 && strings.Trim(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ""
}

// A draft is an output file under a temporary name. Where the system allows,
// it gets even that only when it is whole, so that kill -9 leaves no part of it.
type draft struct {
	input   *File
	path    string
	unnamed bool
	// atOnce says that one write fills it, so that a name from the start will do, which is quicker.
	atOnce  bool
	file    *os.File
	packer  io.WriteCloser
	changed bool
	denied  error // why it could not be created, if that concerns its folder alone
}

func (o *output) openTree() (err error) {
	var mode fs.FileMode
	if folders := o.set.folders; len(folders) > 0 && folders[0].rel == "." {
		mode = folders[0].mode
	}
	if err := o.makeFolder(o.Out, mode); err != nil {
		return err
	}
	// Runs share a lock on the folder. One that could have it alone knows that any drafts there are stale.
	if o.lock, err = os.Open(o.Out); err == nil {
		if syscall.Flock(int(o.lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
			entries, _ := o.lock.ReadDir(-1)
			for _, entry := range entries {
				if isDraft(entry.Name()) {
					_ = os.RemoveAll(filepath.Join(o.Out, entry.Name()))
				}
			}
		}
		_ = syscall.Flock(int(o.lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB)
	}
	folder := filepath.Join(o.Out, draftPrefix+rand.Text())
	if err = os.Mkdir(folder, 0o700); err == nil {
		o.folder = folder
	}
	return writeError(o.Out, err)
}

// makeFolder creates a folder that end gives the mode of its input, if it has one.
func (o *output) makeFolder(path string, mode fs.FileMode) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if mode&0o200 != 0 || info.Mode() != mode {
			return nil
		}
		o.made = append(o.made, &File{Path: path, mode: mode}) // an earlier run's mirror of a read-only folder
		return writeError(path, os.Chmod(path, 0o700))
	}
	if !mode.IsDir() {
		return writeError(path, os.MkdirAll(path, 0o777))
	}
	o.made = append(o.made, &File{Path: path, mode: mode})
	return writeError(path, errors.Join(os.MkdirAll(filepath.Dir(filepath.Clean(path)), 0o777), os.Mkdir(path, 0o700)))
}

// makeFolders creates a tree's folders, given the new names of all its places.
func (o *output) makeFolders(names []string) error {
	made := map[string]bool{}
	for i, name := range names {
		var mode fs.FileMode
		if i < len(o.set.folders) {
			mode = o.set.folders[i].mode
		} else {
			name = filepath.Dir(name)
		}
		if !made[name] {
			if err := o.makeFolder(filepath.Join(o.Out, name), mode); err != nil {
				return err
			}
		}
		made[name] = true
	}
	return nil
}

// newDraft names the draft for f.
func (o *output) newDraft(f *File) *draft {
	folder := o.folder
	if !o.tree {
		folder = filepath.Dir(o.place(f))
	}
	return &draft{input: f, path: filepath.Join(folder, draftPrefix+rand.Text())}
}

// create opens a draft with the mode of its input. For a pipe it has the given mode, less the umask.
func (o *output) create(d *draft, mode fs.FileMode) (err error) {
	f := d.input
	mirrored := f.Path != Stdin && f.mode.IsRegular()
	if mirrored {
		mode = 0o600
	}
	o.ending.RLock()
	defer o.ending.RUnlock()
	if o.ended {
		return fs.ErrClosed
	}
	if !d.atOnce {
		d.file = openUnnamed(filepath.Dir(d.path), mode)
	}
	if d.unnamed = d.file != nil; !d.unnamed {
		if d.file, err = os.OpenFile(d.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
			return err
		}
	}
	if !o.tree {
		o.loose.Store(d.path, true)
	}
	if mirrored {
		err = d.file.Chmod(f.mode.Perm())
	}
	if err == nil && f.packing != nil {
		d.packer, err = f.packing.pack(d.file)
	}
	return err
}

func (d *draft) Write(p []byte) (int, error) {
	if d.packer != nil {
		return d.packer.Write(p)
	}
	return d.file.Write(p)
}

func (d *draft) close() (err error) {
	if d.packer != nil {
		err = d.packer.Close()
	}
	if d.file != nil && d.unnamed && err == nil {
		err = link(d.file, d.path)
	}
	if d.file != nil {
		err = errors.Join(err, d.file.Close())
	}
	d.file, d.packer = nil, nil
	return err
}

// discard removes a draft.
func (o *output) discard(d *draft) {
	d.unnamed = false
	_ = d.close() // what it holds is not wanted
	_ = os.Remove(d.path)
	o.loose.Delete(d.path)
}

// publish gives a closed draft its final name.
func (o *output) publish(d *draft, target string) error {
	info, err := os.Lstat(target)
	switch {
	case o.InPlace && (err != nil || info.Size() != d.input.size || info.ModTime().UnixNano() != d.input.modified):
		err = hint.With(fmt.Errorf("%s changed while it was read, and was left as it is", d.input.Path), "stop what writes to it, and run again")
	case o.InPlace:
		owner := info.Sys().(*syscall.Stat_t)
		_ = os.Chown(d.path, int(owner.Uid), int(owner.Gid)) // only root can give a file away
	default:
		err = o.check(target, info, err)
	}
	if err == nil {
		// Unlike os.Rename, this does not look at the target once more.
		err = o.failure(d, syscall.Rename(d.path, target))
	}
	if err != nil {
		o.discard(d)
		return err
	}
	o.loose.Delete(d.path)
	return nil
}

// end removes what was not published, and gives the new folders their modes.
func (o *output) end() (err error) {
	o.ending.Lock()
	defer o.ending.Unlock()
	o.ended = true
	for path := range o.loose.Range {
		_ = os.Remove(path.(string))
	}
	if o.folder != "" {
		err = os.RemoveAll(o.folder)
		_ = o.lock.Close() // it was only read, and may be nil
	}
	for _, f := range slices.Backward(o.made) {
		err = errors.Join(err, os.Chmod(f.Path, f.mode.Perm()))
	}
	if o.stream != nil && o.stream != os.Stdout {
		err = errors.Join(err, o.stream.Close())
	}
	return err
}

// failure words an error in writing d without the name of the draft, or one that holds restored values.
func (o *output) failure(d *draft, err error) error {
	switch {
	case err == nil:
		return nil
	case o.stream != nil && o.Out == "":
		return writeError("standard output", err)
	case o.InPlace:
		return writeError(d.input.Path, err)
	case o.tree && d != nil:
		return writeError(fmt.Sprintf("%s (for %s)", o.Out, d.input.Path), err)
	}
	return writeError(o.Out, err)
}

func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	advice := "check that its folder exists and can be written to"
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) {
		advice = "free some space, or write somewhere else; no input was lost"
	}
	return hint.With(fmt.Errorf("can't write to %w", pathError(path, err)), advice)
}

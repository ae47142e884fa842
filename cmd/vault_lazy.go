package cmd

import (
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/piighost/piighost/vault"
)

// patience is how long restore waits for a vault that it needs and can't find.
// Once redact has printed a placeholder the vault exists, so this only matters
// when the program between them prints or ends without reading.
const patience = 2 * time.Second

// A lazyThread is a thread for reading whose vault may not exist yet, as at the end of a pipe that has just started.
type lazyThread struct {
	flags   *vaultFlags
	session atomic.Pointer[session]

	mu     sync.Mutex
	failed bool // a call has returned the error
}

// lazily opens the thread for reading. If standard input is a pipe, a missing vault is no error until it is needed.
func (f *vaultFlags) lazily() (*lazyThread, error) {
	t := &lazyThread{flags: f}
	s, err := f.enter(f.open(f.path))
	if t.session.Store(s); !errors.Is(err, vault.ErrMissing) || isURL(f.path) {
		return t, err
	}
	if info, _ := os.Stdin.Stat(); info == nil || info.Mode()&(os.ModeNamedPipe|os.ModeSocket) == 0 {
		return nil, err
	}
	return t, nil
}

// await returns the session, and waits that long for its vault to appear.
func (t *lazyThread) await(wait time.Duration) (*session, error) {
	if s := t.session.Load(); s != nil {
		return s, nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for end := time.Now().Add(wait); t.session.Load() == nil; time.Sleep(10 * time.Millisecond) {
		s, err := t.flags.enter(t.flags.open(t.flags.path))
		missing := errors.Is(err, vault.ErrMissing)
		if !missing || !time.Now().Before(end) {
			t.session.Store(s)
			t.failed = t.failed || err != nil && (wait > 0 || !missing)
			return s, err
		}
	}
	return t.session.Load(), nil
}

func (t *lazyThread) Lookup(id vault.ID) (vault.Stored, bool, error) {
	s, err := t.await(patience)
	if err != nil {
		return vault.Stored{}, false, err
	}
	return s.Lookup(id)
}

func (t *lazyThread) Holds(value []byte) (bool, error) {
	s, err := t.await(patience)
	if err != nil {
		return false, err
	}
	return s.Holds(value)
}

func (t *lazyThread) Sync() ([]string, error) {
	s, err := t.await(0)
	if errors.Is(err, vault.ErrMissing) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return s.Sync()
}

// Close returns an error if the vault never appeared, since its name is then likely wrong.
func (t *lazyThread) Close() error {
	if t.failed {
		return nil
	}
	s, err := t.await(patience)
	if err != nil {
		return err
	}
	return s.Close()
}

//go:build cgo

package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/mattn/go-sqlite3"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/vault"
)

const applicationID = 0x50494947 // "PIIG"

// The rollback journal, which is SQLite's default, leaves no side file, keeps
// no old pages and lets a vault be read from read-only storage; a write-ahead
// log does none of these. EXTRA makes a commit outlast a loss of power, so that
// no printed number is issued again.
const settings = "mode=rw&_busy_timeout=120000&_secure_delete=on&_synchronous=EXTRA&_stmt_cache_size=16"

var schema = fmt.Sprintf(`PRAGMA application_id = %d; PRAGMA user_version = %d;
CREATE TABLE box (space BLOB NOT NULL, key INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (space, key))`,
	applicationID, vault.Format)

type store struct {
	path string
	db   *sql.DB

	mu    sync.Mutex
	conn  *sql.Conn
	ready bool // the file is known to have the schema
}

// Open opens the file at path, or returns vault.ErrMissing. It writes nothing
// but to roll back what a killed writer left half done.
func Open(path string) (vault.Store, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, vault.Missing(path)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() == 1: // SQLite takes a file of one byte for empty
		return nil, vault.Foreign(path)
	}
	full, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	s := &store{path: path}
	uri := url.URL{Scheme: "file", Path: filepath.ToSlash(full), RawQuery: settings}
	if s.db, err = sql.Open("sqlite3", uri.String()); err != nil {
		return nil, err
	}
	if s.conn, err = s.db.Conn(context.Background()); err != nil {
		return nil, errors.Join(s.explain(err), s.db.Close())
	}
	return s, nil
}

// Create is like Open, but first makes an empty file, for its owner alone, if there is none.
func Create(path string) (vault.Store, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		var file *os.File
		if file, err = os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
			err = file.Close()
		}
	} else if err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		err = os.Chmod(path, 0o600)
	}
	if err != nil {
		return nil, hint.With(fmt.Errorf("can't make the vault: %w", err), "its folder must exist and be writable")
	}
	return Open(path)
}

func (s *store) String() string { return s.path }

func (s *store) View(f func(vault.Tx) error) error { return s.transact("BEGIN", f) }

func (s *store) Update(f func(vault.Tx) error) error { return s.transact("BEGIN IMMEDIATE", f) }

func (s *store) transact(begin string, f func(vault.Tx) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.exec(begin); err != nil {
		return err
	}
	ready, err := s.identify()
	if err == nil {
		err = f(&tx{s, ready})
	}
	if err == nil {
		err = s.exec("COMMIT")
	}
	if err != nil {
		_ = s.exec("ROLLBACK") // after some errors, SQLite has done so itself
		// After a failed write it leaves that, and the journal, to the next reader.
		_ = s.exec("PRAGMA schema_version")
	}
	return err
}

// identify reports whether the file has the schema. It is an error if it has anything else.
func (s *store) identify() (bool, error) {
	if s.ready {
		return true, nil
	}
	var id, version, changes int
	for pragma, n := range map[string]*int{"application_id": &id, "user_version": &version, "schema_version": &changes} {
		if err := s.conn.QueryRowContext(context.Background(), "PRAGMA "+pragma).Scan(n); err != nil {
			return false, s.explain(err)
		}
	}
	switch {
	case id == 0 && version == 0 && changes == 0:
		return false, nil
	case id != applicationID:
		return false, vault.Foreign(s.path)
	case version > vault.Format:
		return false, vault.Newer(s.path, version)
	}
	s.ready = true
	return true, nil
}

// Scrub rebuilds the file. SQLite zeroes what is deleted, but can leave a copy behind when it moves a row.
func (s *store) Scrub() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.exec("VACUUM")
}

func (s *store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return errors.Join(s.conn.Close(), s.db.Close())
}

func (s *store) exec(query string, args ...any) error {
	_, err := s.conn.ExecContext(context.Background(), query, args...)
	return s.explain(err)
}

// explain returns an error of SQLite's in the user's terms.
func (s *store) explain(err error) error {
	if err == nil {
		return nil
	}
	cause, _ := errors.AsType[sqlite3.Error](err)
	advice := "nothing that it held is lost"
	switch cause.Code {
	case sqlite3.ErrNotADB:
		return vault.Foreign(s.path)
	case sqlite3.ErrCorrupt, sqlite3.ErrError, sqlite3.ErrConstraint:
		return vault.Damaged(s.path, "SQLite can't read it")
	case sqlite3.ErrFull, sqlite3.ErrIoErr:
		advice = "check that its disk has room; " + advice
	case sqlite3.ErrReadonly, sqlite3.ErrCantOpen, sqlite3.ErrPerm:
		advice = "to restore, the file must be readable; to change it, the file and its folder must be writable"
	case sqlite3.ErrBusy:
		advice = "another process has held it for two minutes; try again when that is done"
	}
	return hint.With(fmt.Errorf("%s: %w", s.path, err), advice)
}

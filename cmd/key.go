package cmd

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/piighost/piighost/vault"
)

// keyFlags say where a key comes from: a flag, else a variable, else the user's own key file.
type keyFlags struct {
	prefix   string // of the flags' and variables' names: "", or "new-" for rekey's second key
	file     string
	prompt   bool
	resolved *vault.Key // a pipe or a prompt can be read only once
}

func (f *keyFlags) add(c *cobra.Command) {
	which := strings.ReplaceAll(f.prefix, "-", " ")
	c.Flags().Var(named{&f.file}, f.prefix+"key-file", "read the "+which+"key from this `file` (or set $"+f.variable("KEY")+")")
	c.Flags().BoolVar(&f.prompt, f.prefix+"passphrase", false, "ask for a "+which+"passphrase (or set $"+f.variable("PASSPHRASE")+")")
	c.MarkFlagsMutuallyExclusive(f.prefix+"key-file", f.prefix+"passphrase")
}

func (f *keyFlags) variable(name string) string {
	return "PIIGHOST_" + strings.ToUpper(strings.ReplaceAll(f.prefix, "-", "_")) + name
}

// given returns the key that the user named, or nil. A prompt asks twice if the key is to seal something.
func (f *keyFlags) given(seals bool) (*vault.Key, error) {
	if f.resolved != nil {
		return f.resolved, nil
	}
	text, hasKey := os.LookupEnv(f.variable("KEY"))
	phrase, hasPhrase := os.LookupEnv(f.variable("PASSPHRASE"))
	var key vault.Key
	var err error
	switch {
	case f.file != "":
		key, err = readKey(f.file)
	case f.prompt:
		key, err = askPassphrase(strings.ReplaceAll(f.prefix, "-", " ")+"passphrase", seals)
	case hasKey && text == "":
		err = emptyVariable(f.variable("KEY"))
	case hasKey:
		if key, err = vault.ParseKey(text); err != nil {
			err = fmt.Errorf("%s holds no key: %w", f.variable("KEY"), err)
		}
	case hasPhrase && phrase == "":
		err = emptyVariable(f.variable("PASSPHRASE"))
	case hasPhrase:
		key = vault.Passphrase(phrase)
	default:
		return nil, nil
	}
	if err == nil {
		f.resolved = &key
	}
	return f.resolved, err
}

func emptyVariable(name string) error {
	return vault.KeyError("give it its value, or unset it; in CI, check that this job may read the secret", "%s is set but empty", name)
}

// shared returns the key for hash tokens, which must be one that other machines can be given too.
func (f *keyFlags) shared() (*vault.Key, error) {
	if !f.prompt {
		if key, err := f.given(false); err != nil || key != nil && key.TokenKey() != nil {
			return key, err
		}
	}
	return nil, vault.KeyError("make one with 'piighost vault keygen', and give every machine the same",
		"the hash style needs a key from PIIGHOST_KEY or --key-file")
}

// existing returns the key for the vault in store.
func (f *keyFlags) existing(store vault.Store, passphrase bool) (vault.Key, error) {
	if key, err := f.given(false); err != nil {
		return vault.Key{}, err
	} else if key != nil {
		return *key, nil
	}
	if passphrase {
		return vault.Key{}, vault.KeyError("give it with --passphrase or PIIGHOST_PASSPHRASE", "%s is sealed with a passphrase", store)
	}
	path, err := ownKeyPath()
	if err != nil {
		return vault.Key{}, err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return vault.Key{}, vault.KeyError("pass the key that sealed it with --key-file or PIIGHOST_KEY", "there is no key for %s: %s does not exist", store, path)
	}
	return readKey(path)
}

// fresh returns the key for a new vault, and makes the user's own key file if
// need be. A vault that is to last must not get a key that dies with a CI runner.
func (f *keyFlags) fresh(lasting bool) (vault.Key, error) {
	if key, err := f.given(true); err != nil {
		return vault.Key{}, err
	} else if key != nil {
		return *key, nil
	}
	path, err := ownKeyPath()
	if err != nil {
		return vault.Key{}, err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if lasting && os.Getenv("CI") != "" {
			return vault.Key{}, vault.KeyError("keep a key from 'piighost vault keygen' as the secret PIIGHOST_KEY",
				"CI is set, and a key made here would be lost with the runner")
		}
		if err := writeKey(path, vault.NewKey()); err == nil {
			say(os.Stderr, "note", "made a new key in %s; keep a copy, since no vault opens without its key", path)
		} else if !errors.Is(err, fs.ErrExist) { // else another process was first
			return vault.Key{}, vault.KeyError("pass a key with --key-file or PIIGHOST_KEY", "can't make a key: %v", err)
		}
	}
	return readKey(path)
}

func ownKeyPath() (string, error) {
	folder, err := os.UserConfigDir()
	if err != nil {
		return "", vault.KeyError("pass a key with --key-file or PIIGHOST_KEY", "there is no folder for a key: %v", err)
	}
	return filepath.Join(folder, "piighost", "key"), nil
}

func readKey(path string) (vault.Key, error) {
	if _, err := vault.ParseKey(path); err == nil {
		return vault.Key{}, vault.KeyError("put it in a file or in PIIGHOST_KEY", "--key-file takes a file's name, not the key itself")
	}
	var text []byte
	file, err := os.Open(path)
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(file, 4096))
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return vault.Key{}, vault.KeyError("a key file holds what 'piighost vault keygen' prints", "can't read the key: %v", err)
	}
	key, err := vault.ParseKey(string(text))
	if err != nil {
		return key, fmt.Errorf("%s holds no key: %w", path, err)
	}
	return key, nil
}

// writeKey makes a key file that appears whole or not at all. It returns fs.ErrExist and changes nothing if there is one.
func writeKey(path string, key vault.Key) (err error) {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(folder, ".key-*")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.Remove(draft.Name())) }()
	_, err = fmt.Fprintln(draft, key.Text())
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); err != nil {
		return err
	}
	return syncFolder(folder)
}

// syncFolder makes a new name in folder outlast a loss of power.
func syncFolder(folder string) error {
	dir, err := os.Open(folder)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// askPassphrase asks on the terminal, since standard input has the text.
func askPassphrase(what string, twice bool) (vault.Key, error) {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return vault.Key{}, vault.KeyError("set PIIGHOST_PASSPHRASE instead", "there is no terminal to ask for the %s on", what)
	}
	defer func() { _ = tty.Close() }()
	// Both ends of a pipe may ask. They take turns, or the first to finish would turn the echo back on.
	if isTerminal(os.Stderr) {
		_ = syscall.FcntlFlock(os.Stderr.Fd(), syscall.F_SETLKW, &syscall.Flock_t{Type: syscall.F_WRLCK})
		defer func() {
			_ = syscall.FcntlFlock(os.Stderr.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_UNLCK})
		}()
	}
	ask := func(prompt string) (string, error) {
		_, _ = io.WriteString(tty, prompt)
		answer, err := term.ReadPassword(int(tty.Fd()))
		_, _ = io.WriteString(tty, "\n")
		return string(answer), err
	}
	phrase, err := ask("Enter the vault's " + what + ": ")
	if err != nil || phrase == "" {
		return vault.Key{}, vault.KeyError("nothing was changed", "no %s was given", what)
	}
	if twice {
		if again, _ := ask("Enter it again: "); again != phrase {
			return vault.Key{}, vault.KeyError("nothing was changed", "the two passphrases differ")
		}
	}
	return vault.Passphrase(phrase), nil
}

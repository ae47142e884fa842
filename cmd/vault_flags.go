package cmd

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/vault"
	"github.com/piighost/piighost/vault/redis"
	"github.com/piighost/piighost/vault/sqlite"
)

// vaultFlags name a vault, its key and a thread in it.
type vaultFlags struct {
	path, name string
	key        keyFlags
}

// add adds all the flags to c.
func (f *vaultFlags) add(c *cobra.Command) {
	f.addVault(c)
	addNamed(c, &f.name, "thread", "PIIGHOST_THREAD", "the `name` of a conversation, in a vault of many")
}

// addVault adds the flags but --thread to c.
func (f *vaultFlags) addVault(c *cobra.Command) {
	addNamed(c, &f.path, "vault", "PIIGHOST_VAULT", "the vault's `file`, or its redis:// URL")
	f.key.add(c)
}

// A named is a flag that may not be empty: an unset shell variable must not
// turn --vault "$V" into no vault, or --thread "$T" into a shared one.
type named struct{ value *string }

func (n named) String() string { return "" } // help shows no default, which may hold a password
func (n named) Type() string   { return "string" }

func (n named) Set(value string) error {
	if *n.value = value; value == "" {
		return errors.New("it is empty")
	}
	return nil
}

func addNamed(c *cobra.Command, value *string, flag, variable, usage string) {
	*value = os.Getenv(variable)
	c.Flags().Var(named{value}, flag, usage+" (or set $"+variable+")")
}

// files returns the files that no output may replace.
func (f *vaultFlags) files() []string {
	own, _ := ownKeyPath()
	files := []string{f.key.file, own}
	if f.path != "" {
		files = append(files, f.path, f.path+"-journal")
	}
	return slices.DeleteFunc(files, func(path string) bool { return path == "" })
}

var errNoVault = hint.With(errors.New("no vault was named"), "pass --vault FILE or set PIIGHOST_VAULT")

// isURL is generous, since a mistyped URL that was taken for a file would be printed with its password.
func isURL(path string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(path)), ":")
	return strings.Contains(path, "://") || strings.Contains(path, ":") && (scheme == "redis" || scheme == "rediss")
}

func openStore(path string) (vault.Store, error) {
	if isURL(path) {
		return redis.Open(path)
	}
	return sqlite.Open(path)
}

// open opens the vault at path, and creates nothing.
func (f *vaultFlags) open(path string) (*vault.Vault, error) {
	if path == "" {
		return nil, errNoVault
	}
	store, err := openStore(path)
	if err != nil {
		return nil, err
	}
	var v *vault.Vault
	var key vault.Key
	passphrase, err := vault.Probe(store)
	if err == nil {
		key, err = f.key.existing(store, passphrase)
	}
	if err == nil {
		v, err = vault.Open(store, key)
	}
	if err != nil {
		return nil, errors.Join(err, store.Close())
	}
	return v, nil
}

// create opens the vault, or makes it if it is a file. A server without a vault has more likely lost its data.
func (f *vaultFlags) create(lasting bool) (*vault.Vault, error) {
	if v, err := f.open(f.path); !errors.Is(err, vault.ErrMissing) || isURL(f.path) {
		return v, err
	}
	return f.make(sqlite.Create, lasting)
}

// make makes the vault. The key comes first, so that whoever finds the vault finds its key too.
func (f *vaultFlags) make(create func(path string) (vault.Store, error), lasting bool) (*vault.Vault, error) {
	key, err := f.key.fresh(lasting)
	if err != nil {
		return nil, err
	}
	store, err := create(f.path)
	if err != nil {
		return nil, err
	}
	v, err := vault.Create(store, key)
	if err != nil {
		return nil, errors.Join(err, store.Close())
	}
	return v, nil
}

// A session is a thread whose Close closes its vault too.
type session struct {
	*vault.Thread
	vault *vault.Vault // nil without --vault
}

func (s *session) Close() error {
	if s.vault == nil {
		return nil
	}
	return errors.Join(s.Thread.Close(), s.vault.Close())
}

func (f *vaultFlags) enter(v *vault.Vault, err error) (*session, error) {
	if err != nil {
		return nil, err
	}
	thread, err := v.Thread(f.name)
	if err != nil {
		return nil, errors.Join(err, v.Close())
	}
	return &session{thread, v}, nil
}

// A masking says what a command wants of its thread.
type masking struct {
	hashed   bool // some type has the hash style
	toFiles  bool // the output is kept, so the key must outlast a CI job
	restores bool // this process puts values back itself
}

// thread opens the thread for masking, and makes the vault and the key if need
// be. Without a vault, the thread is in memory.
func (f *vaultFlags) thread(m masking) (*session, error) {
	var tokenKey []byte
	if m.hashed {
		key, err := f.key.shared()
		if err != nil {
			return nil, err
		}
		tokenKey = key.TokenKey()
	}
	if f.path == "" {
		return &session{Thread: vault.Transient(tokenKey, f.name, !m.restores)}, nil
	}
	return f.enter(f.create(m.toFiles))
}

package cmd

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/vault"
	"github.com/piighost/piighost/vault/redis"
	"github.com/piighost/piighost/vault/sqlite"
)

func vaultCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "vault",
		Short: "Inspect a vault, forget what it holds, merge vaults and manage keys",
		Args:  cobra.NoArgs,
		RunE:  func(c *cobra.Command, _ []string) error { return c.Help() },
	}
	c.AddCommand(initCommand(), infoCommand(), threadsCommand(), forgetCommand(), exportCommand(), mergeCommand(), rekeyCommand(), keygenCommand())
	return c
}

// with runs use on the open vault.
func (f *vaultFlags) with(use func(*vault.Vault) error) error {
	v, err := f.open(f.path)
	if err != nil {
		return err
	}
	return errors.Join(use(v), v.Close())
}

func initCommand() *cobra.Command {
	f := new(vaultFlags)
	c := &cobra.Command{
		Use:   "init",
		Short: "Make an empty vault",
		Long: `Init makes an empty vault. Redact makes a vault file by itself, but never a
Redis vault: a server that has lost its data must not start again at number 1.`,
		Example: "  piighost vault init --vault redis://localhost:6379/0",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return initVault(f) },
	}
	f.addVault(c)
	return c
}

func initVault(f *vaultFlags) error {
	err := f.with(func(v *vault.Vault) error {
		return hint.With(fmt.Errorf("there is a vault at %s already", v), "it was left as it is")
	})
	if !errors.Is(err, vault.ErrMissing) {
		return err
	}
	v, err := f.make(func(path string) (vault.Store, error) {
		if !isURL(path) {
			return sqlite.Create(path)
		}
		store, err := redis.Create(path)
		if err == nil && redis.Volatile(store) {
			say(os.Stderr, "warning", "a crash of %s may lose values and issue their numbers again; set appendonly yes and appendfsync always", store)
		}
		return store, err
	}, true)
	if err != nil {
		return err
	}
	return v.Close()
}

func rekeyCommand() *cobra.Command {
	f, next := new(vaultFlags), &keyFlags{prefix: "new-"}
	c := &cobra.Command{
		Use:   "rekey",
		Short: "Change the key or passphrase that opens a vault",
		Long:  "Rekey makes another key the only one that opens the vault. All placeholders stay as they are.",
		Example: `  piighost vault keygen --out new.key
  piighost vault rekey --vault chat.db --key-file old.key --new-key-file new.key`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return f.with(func(v *vault.Vault) error {
				key, err := next.given(true)
				if err != nil {
					return err
				} else if key == nil {
					return vault.KeyError("pass --new-key-file or --new-passphrase", "no new key was given")
				}
				return v.Rekey(*key)
			})
		},
	}
	f.addVault(c)
	next.add(c)
	return c
}

func keygenCommand() *cobra.Command {
	var out string
	c := &cobra.Command{
		Use:   "keygen",
		Short: "Print a new random key",
		Example: `  export PIIGHOST_KEY=$(piighost vault keygen)
  piighost vault keygen --out team.key`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if out == "" {
				_, err := fmt.Println(vault.NewKey().Text())
				return err
			}
			err := writeKey(out, vault.NewKey())
			if errors.Is(err, fs.ErrExist) {
				return hint.With(fmt.Errorf("%s exists", out), "a key is never overwritten; choose another name")
			}
			return err
		},
	}
	c.Flags().StringVarP(&out, "out", "o", "", "write the key to this new `file`, for its owner alone")
	return c
}

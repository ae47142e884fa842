package cmd

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/piighost/piighost/vault"
)

func mergeCommand() *cobra.Command {
	f := new(vaultFlags)
	c := &cobra.Command{
		Use:   "merge SHARD...",
		Short: "Add the values of other vaults to a vault",
		Long: `Merge adds the values of each SHARD to the vault, and makes the vault if need be.
All open with the same key. It is safe to repeat. If a placeholder has two
values, as in most vaults of the counter style, nothing is merged.`,
		Example: "  piighost vault merge --vault all.db shards/*.db",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, shards []string) error {
			added, err := f.merge(shards)
			if err == nil {
				_, err = fmt.Printf("Merged %s: %s.\n", count(len(shards), "shard"), count(added, "new value"))
			}
			return err
		},
	}
	f.addVault(c)
	return c
}

// merge returns the number of new values. A new vault is filled under another name, so that a refusal leaves none.
func (f *vaultFlags) merge(shards []string) (added int, err error) {
	// Try one shard first, so that no key is made for shards that it can't open.
	first, err := f.open(shards[0])
	if err == nil {
		err = first.Close()
	}
	if err != nil {
		return 0, err
	}
	if _, err := os.Lstat(f.path); err == nil || f.path == "" || isURL(f.path) {
		return f.mergeInPlace(shards)
	}
	draft := *f
	draft.path += ".draft-" + rand.Text()[:8]
	defer func() { _ = os.Remove(draft.path) }() // it may not have been made
	if added, err = draft.mergeInPlace(shards); err != nil {
		return 0, err
	}
	// SQLite would play the journal of a deleted vault back into this one, but discards it beside an empty file.
	// A link fails if another process was first, or if the file system has none.
	if _, err := os.Lstat(f.path + "-journal"); err == nil || os.Link(draft.path, f.path) != nil {
		return f.mergeInPlace([]string{draft.path})
	}
	return added, syncFolder(filepath.Dir(f.path))
}

func (f *vaultFlags) mergeInPlace(shards []string) (added int, err error) {
	v, err := f.create(false)
	if err != nil {
		return 0, err
	}
	target, _ := os.Stat(f.path)
	added, err = v.Merge(func(yield func(*vault.Vault, error) bool) {
		for _, path := range shards {
			if info, _ := os.Stat(path); os.SameFile(info, target) { // as *.db gives the second time
				continue
			}
			shard, err := f.open(path)
			more := yield(shard, err)
			if err == nil {
				_ = shard.Close() // it was only read
			}
			if !more {
				return
			}
		}
	})
	return added, errors.Join(err, v.Close())
}

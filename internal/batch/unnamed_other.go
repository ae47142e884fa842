//go:build !linux

package batch

import (
	"errors"
	"io/fs"
	"os"
)

func openUnnamed(string, fs.FileMode) *os.File { return nil }

func link(*os.File, string) error { return errors.ErrUnsupported }

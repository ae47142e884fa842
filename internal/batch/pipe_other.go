//go:build !linux

package batch

import "os"

func widenPipe(*os.File) {}

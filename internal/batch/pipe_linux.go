package batch

import (
	"os"

	"golang.org/x/sys/unix"
)

// widenPipe lets a pipe hold 1 MiB and not 64 KiB, so that its two ends wake
// each other less often. On any other file it does nothing.
func widenPipe(f *os.File) {
	if conn, err := f.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
}

package batch

import (
	"io/fs"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// openUnnamed opens a file in folder that vanishes with the process unless
// link names it. It gives nil where the system can't do that.
func openUnnamed(folder string, mode fs.FileMode) *os.File {
	file, err := os.OpenFile(folder, os.O_WRONLY|unix.O_TMPFILE, mode)
	if err == nil && unix.Access(procPath(file), unix.F_OK) != nil {
		_ = file.Close()
		return nil
	}
	return file
}

func link(file *os.File, path string) error {
	return unix.Linkat(unix.AT_FDCWD, procPath(file), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
}

func procPath(file *os.File) string { return "/proc/self/fd/" + strconv.Itoa(int(file.Fd())) }

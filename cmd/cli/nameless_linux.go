package cli

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

func createNameless(dir string) (*os.File, error) {
	// Without /proc, the file could never be named.
	if _, err := os.Stat("/proc/self/fd"); err != nil {
		return nil, err
	}
	return os.OpenFile(dir, unix.O_TMPFILE|os.O_WRONLY, 0o600)
}

func giveName(file *os.File, path string) error {
	open := fmt.Sprint("/proc/self/fd/", file.Fd())
	return os.NewSyscallError("linkat", unix.Linkat(unix.AT_FDCWD, open, unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW))
}

//go:build !windows

package disk

import "os"

func openShared(path string) (*os.File, error) { return os.Open(path) }

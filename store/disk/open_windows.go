package disk

import (
	"os"
	"path/filepath"
)

// openShared leaves the agent free to rename or delete its file meanwhile. What os.Open opens on Windows is not, but a root's files are.
func openShared(path string) (*os.File, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return os.Open(path)
	}
	return os.OpenInRoot(filepath.Dir(resolved), filepath.Base(resolved))
}

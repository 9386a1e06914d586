// Package stamp sums up the code that the cache is derived by.
package stamp

import (
	"crypto/sha256"
	"fmt"
	"go/scanner"
	"go/token"
	"io/fs"
	"path"
	"strings"
)

// File is where the stamp is kept, from the top of the repository.
const File = "store/stamp_gen.go"

// covers says whether a file can change what the cache holds: the readers, the turn rules, the cache's layout and the search index.
func covers(name string) bool {
	folder := path.Dir(name) + "/"
	if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || name == File {
		return false
	}
	unstamped := []string{"replay/excerpt/", "replay/redact/", "replay/price/", "replay/formats/sample/", "replay/formats/formattest/"}
	for _, apart := range unstamped {
		if strings.HasPrefix(folder, apart) {
			return false
		}
	}
	return folder == "store/" || folder == "store/chunk/" || strings.HasPrefix(folder, "store/search/") || strings.HasPrefix(folder, "replay/")
}

// Of hashes that code in a checkout. Comments and layout do not count.
func Of(checkout fs.FS) (string, error) {
	hash := sha256.New()
	for _, top := range []string{"replay", "store"} {
		err := fs.WalkDir(checkout, top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !covers(name) {
				return err
			}
			source, err := fs.ReadFile(checkout, name)
			var tokens scanner.Scanner
			tokens.Init(token.NewFileSet().AddFile(name, -1, len(source)), source, nil, 0)
			for _, kind, text := tokens.Scan(); kind != token.EOF; _, kind, text = tokens.Scan() {
				fmt.Fprintln(hash, kind, text)
			}
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil)), nil
}

// Package prices reads the price files of a data folder, and fetches current list prices.
package prices

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"turnfold/replay/price"
)

// The files in a data folder. Update writes ListFile, and only the user writes OwnFile.
const (
	ListFile = "list-prices.tsv"
	OwnFile  = "prices.tsv"
)

const maxFileSize = 8 << 20

// Load returns the newest list prices, overridden by the user's own. A file
// that cannot be used is left out, and the table's Problems say why.
func Load(dataDir string) price.Table {
	var problems []string
	table, err := listPrices(dataDir)
	if err != nil {
		problems = append(problems, err.Error()+". Run: turnfold prices update")
	}
	switch own, err := read(filepath.Join(dataDir, OwnFile)); {
	case err != nil:
		problems = append(problems, err.Error())
	case len(own.Models) > 0:
		own.Date = ""
		table = table.With(own)
	}
	table.Problems = problems
	return table
}

// listPrices returns the fetched prices, unless a later release has brought newer ones.
func listPrices(dataDir string) (price.Table, error) {
	fetched, err := read(filepath.Join(dataDir, ListFile))
	if err != nil || fetched.Date < price.List().Date {
		return price.List(), err
	}
	return price.List().With(fetched), nil
}

// read returns an empty table for a file that does not exist.
func read(path string) (table price.Table, err error) {
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return table, nil
	}
	if err == nil {
		table, err = price.Parse(text)
	}
	if pathError, names := errors.AsType[*fs.PathError](err); names {
		err = pathError.Err
	}
	if err != nil {
		return table, fmt.Errorf("%s is not used: %w", path, err)
	}
	return table, nil
}

func readText(path string) (string, error) {
	// Opening a pipe would wait for ever.
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return "", fmt.Errorf("it must be a file of at most %d MB", maxFileSize>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	return string(text), err
}

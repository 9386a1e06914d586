package prices

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"turnfold/replay/price"
)

// Sources says where each set of data is: at a URL, or in a file.
type Sources struct {
	// GenAI is the data.json of genai-prices.
	GenAI string
	// Pi is the npm package of pi-ai: its archive, or the registry's record of one version.
	Pi string
}

// Public is where the sources' authors publish them.
var Public = Sources{
	GenAI: "https://raw.githubusercontent.com/pydantic/genai-prices/main/prices/new_data/v2/data.json",
	Pi:    "https://registry.npmjs.org/@earendil-works/pi-ai/latest",
}

const maxDownload = 64 << 20

var client = &http.Client{Timeout: 2 * time.Minute}

// Update fetches list prices and saves them in the data folder. After an error, what was there is unchanged.
func Update(ctx context.Context, dataDir string, from Sources, now time.Time) (price.Table, error) {
	genAI, err := fetchGenAI(ctx, from.GenAI)
	if err != nil {
		return price.Table{}, fmt.Errorf("cannot read %s: %w", from.GenAI, err)
	}
	pi, err := fetchPi(ctx, from.Pi)
	if err != nil {
		return price.Table{}, fmt.Errorf("cannot read %s: %w", from.Pi, err)
	}
	// Sources drop retired models, whose chats are still there to be priced.
	table, _ := listPrices(dataDir)
	table = table.With(combine(genAI, pi))
	table.Date = now.UTC().Format(time.DateOnly)
	text := table.Format()
	if _, err := price.Parse(text); err != nil {
		return price.Table{}, fmt.Errorf("the fetched prices cannot be used: %w", err)
	}
	if err := replaceFile(filepath.Join(dataDir, ListFile), text); err != nil {
		return price.Table{}, fmt.Errorf("cannot save the prices: %w", err)
	}
	return table, nil
}

func isURL(source string) bool {
	return strings.HasPrefix(source, "https://") || strings.HasPrefix(source, "http://")
}

func fetch(ctx context.Context, source string) ([]byte, error) {
	if !isURL(source) {
		return os.ReadFile(source)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, source, nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", response.Status)
	}
	return io.ReadAll(http.MaxBytesReader(nil, response.Body, maxDownload))
}

func replaceFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".prices-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

package codex

import (
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"turnfold/replay/formats/reader"
)

// headerSize covers the fields of session_meta that come before its instructions.
const headerSize = 8 << 10

// companions finds the rollouts that name this one as their parent. They are
// filed like any other, under the day that they began.
func companions(disk fs.FS, path string) []string {
	own := headOf(header(disk, path))
	info, err := fs.Stat(disk, path)
	if err != nil || own.ID == "" || own.Parent != "" {
		return nil
	}
	var found []string
	folder, pattern := filepath.Dir(path), "*.jsonl*"
	sessions := filepath.Join(folder, "..", "..", "..")
	byDay := filepath.Base(sessions) == "sessions"
	if byDay {
		folder, pattern = sessions, "*/*/*/"+pattern
	}
	if byDay || filepath.Base(folder) == "archived_sessions" {
		found = append(found, filepath.Join(folder, "..", nameIndex))
	}
	// A name starts with the local time, and the margin covers any zone.
	latest := "rollout-" + info.ModTime().AddDate(0, 0, 2).Format("2006-01-02")
	for _, other := range reader.Glob(disk, folder, pattern) {
		if base := filepath.Base(other); byDay && (base < filepath.Base(path) || base > latest) {
			continue
		}
		if headOf(header(disk, other)).Parent == own.ID {
			found = append(found, other)
		}
	}
	return found
}

// header returns the start of a rollout's session_meta.
func header(disk fs.FS, path string) reader.Object {
	file, err := disk.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	var text io.Reader = file
	if strings.HasSuffix(path, ".zst") {
		decoder, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil
		}
		defer decoder.Close()
		text = decoder
	}
	start, _ := io.ReadAll(io.LimitReader(text, headerSize))
	return reader.Split(gjson.GetBytes(start, "payload"))
}

package codex

import (
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"turnfold/replay/formats/reader"
)

// headerSize covers the fields of session_meta that come before its instructions.
const headerSize = 8 << 10

// companions finds the thread's other files, and the rollouts that name it as their parent.
// They are filed like any other, under the day that they began.
func companions(disk fs.FS, path string) []string {
	own := headOf(header(disk, path))
	if own.ID == "" || own.Parent != "" {
		return nil
	}
	found := slices.DeleteFunc(findParts(disk, path), func(part string) bool { return part == path })
	earliest, latest := lifetime(disk, append(found, path))
	folder, pattern, home := filepath.Dir(path), "*.jsonl*", homeOf(path)
	byDay := home != "" && filepath.Base(folder) != archivedFolder
	if byDay {
		folder, pattern = filepath.Join(home, liveFolder), "*/*/*/"+pattern
	}
	if home != "" {
		found = append(found, filepath.Join(home, nameIndex))
	}
	for _, other := range reader.Glob(disk, folder, pattern) {
		if base := filepath.Base(other); byDay && (base < earliest || base > latest) {
			continue
		}
		if headOf(header(disk, other)).Parent == own.ID {
			found = append(found, other)
		}
	}
	return found
}

// homeOf is the Codex folder that a rollout is filed in, or "" if it is elsewhere.
func homeOf(path string) string {
	for _, folder := range []string{filepath.Dir(path), filepath.Join(path, "..", "..", "..", "..")} {
		if name := filepath.Base(folder); name == archivedFolder || name == liveFolder && folder != filepath.Dir(path) {
			return filepath.Dir(folder)
		}
	}
	return ""
}

// lifetime bounds the names of the rollouts that began while a thread's files were being written.
func lifetime(disk fs.FS, paths []string) (earliest, latest string) {
	earliest = filepath.Base(paths[0])
	for _, path := range paths {
		earliest = min(earliest, filepath.Base(path))
		if info, err := fs.Stat(disk, path); err == nil {
			// A name starts with the local time, and the margin covers any zone.
			latest = max(latest, "rollout-"+info.ModTime().AddDate(0, 0, 2).Format(time.DateOnly))
		}
	}
	return earliest, latest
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

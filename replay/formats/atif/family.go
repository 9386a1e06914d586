package atif

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turnfold/replay/formats/reader"
)

// companions lists the subagents' files that a trajectory names. Only those beside it count.
func companions(path string) []string {
	_, files := references(path)
	return files
}

// parentOf finds the trajectory that names this file as a subagent's, since the
// file itself does not say. Harbor calls it trajectory.json, or trajectory.cont-N.json.
func parentOf(path string) string {
	folder := filepath.Dir(path)
	if name := filepath.Base(path); name == "trajectory.json" || strings.HasPrefix(name, "trajectory.cont-") {
		return ""
	}
	parent := filepath.Join(folder, "trajectory.json")
	for n := 1; isRegular(parent); n++ {
		if id, files := references(parent); slices.Contains(files, filepath.Clean(path)) {
			return id
		}
		parent = filepath.Join(folder, fmt.Sprintf("trajectory.cont-%d.json", n))
	}
	return ""
}

func references(path string) (id string, files []string) {
	if !isRegular(path) {
		return "", nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", nil
	}
	defer func() { _ = file.Close() }()
	t, _ := parse(file, reader.NewOut(nil))
	for _, step := range t.steps {
		for _, named := range step.Get("observation.results.#.subagent_trajectory_ref.#.trajectory_path|@flatten").ForEach {
			if sibling := filepath.Join(filepath.Dir(path), filepath.Base(named.Str)); named.Str != "" && isRegular(sibling) {
				files = append(files, sibling)
			}
		}
	}
	return t.id(path), files
}

// isRegular is false for a link, which could lead out of the folder.
func isRegular(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

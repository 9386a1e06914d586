package atif

import (
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// companions lists the subagents' files that a trajectory names. Only those beside it count.
func companions(disk fs.FS, path string) []string {
	file, err := disk.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	_, named := references(path, file)
	return slices.DeleteFunc(named, func(sibling string) bool {
		// A link could lead out of the folder.
		info, err := fs.Lstat(disk, sibling)
		return err != nil || !info.Mode().IsRegular()
	})
}

// parentOf finds the trajectory that names this file as a subagent's, since the
// file itself does not say. Harbor calls it trajectory.json, or trajectory.cont-N.json.
func parentOf(path string, out *reader.Out) string {
	folder, own := filepath.Dir(path), filepath.Base(path)
	if own == "trajectory.json" || strings.HasPrefix(own, "trajectory.cont-") {
		return ""
	}
	for n, name := 1, "trajectory.json"; ; n++ {
		text, found := out.SideFile(&replay.Head{ID: own}, folder, name)
		if !found {
			return ""
		}
		if id, named := references(name, strings.NewReader(text)); slices.Contains(named, own) {
			return id
		}
		name = fmt.Sprintf("trajectory.cont-%d.json", n)
	}
}

// references returns a trajectory's id, and the paths beside it that it names.
func references(path string, body io.Reader) (id string, named []string) {
	t, _ := parse(body, reader.NewOut(nil))
	for _, step := range t.steps {
		for _, file := range step.Get("observation.results.#.subagent_trajectory_ref.#.trajectory_path|@flatten").ForEach {
			if file.Str != "" {
				named = append(named, filepath.Join(filepath.Dir(path), filepath.Base(file.Str)))
			}
		}
	}
	return t.id(path), named
}

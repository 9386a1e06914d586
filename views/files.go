package views

import (
	"cmp"
	"slices"

	"turnfold/replay"
)

// EditsPerPage is how many of a file's diffs are drawn at once.
const EditsPerPage = 5

// ChangedFile is a file with the calls that changed it, in order.
type ChangedFile struct {
	replay.FileChange
	Edits []Place
}

// ChangedFiles groups what the turns changed by path.
func ChangedFiles(turns []*replay.Turn) []*ChangedFile {
	byPath := map[string]*ChangedFile{}
	var files []*ChangedFile
	for _, turn := range turns {
		for i := range turn.Steps {
			for _, change := range turn.Steps[i].Changes {
				file := byPath[change.Path]
				if file == nil {
					file = &ChangedFile{FileChange: replay.FileChange{Path: change.Path}}
					byPath[change.Path], files = file, append(files, file)
				}
				file.Added, file.Removed = file.Added+change.Added, file.Removed+change.Removed
				if place := StepPlace(turn, i); len(file.Edits) == 0 || file.Edits[len(file.Edits)-1] != place {
					file.Edits = append(file.Edits, place)
				}
			}
		}
	}
	slices.SortFunc(files, func(a, b *ChangedFile) int { return cmp.Compare(a.Path, b.Path) })
	return files
}

// Page is the edits from the one at position from on.
func (file *ChangedFile) Page(from int) []Place {
	return file.Edits[min(from, len(file.Edits)):min(from+EditsPerPage, len(file.Edits))]
}

func totalChange(files []*ChangedFile) (total replay.FileChange) {
	for _, file := range files {
		total.Added, total.Removed = total.Added+file.Added, total.Removed+file.Removed
	}
	return total
}

package ingest

import (
	"slices"

	"turnfold/store"
)

// Problems lists the folders and files that could not be read.
func (ix *Indexer) Problems(view *store.View) ([]Problem, error) {
	problems := slices.Clone(ix.Progress().Folders)
	sources, err := view.Problems()
	for _, source := range sources {
		problems = append(problems, Problem{source.Path, source.Problem})
	}
	return problems, err
}

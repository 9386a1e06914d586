package handlers

import (
	"errors"
	"slices"

	"turnfold/store"
	"turnfold/views"
)

func showFiles(v *visit) (reply, error) {
	v.page.Tab = "files"
	turns, err := v.book.editingTurns()
	frame, frameErr := v.frame()
	return reply{component: frame.Files(v.page, views.ChangedFiles(turns))}, errors.Join(err, frameErr)
}

func showEdits(v *visit) (reply, error) {
	turns, err := v.book.editingTurns()
	if err != nil {
		return reply{}, err
	}
	files := views.ChangedFiles(turns)
	i := slices.IndexFunc(files, func(file *views.ChangedFile) bool { return file.Path == v.QueryParam("path") })
	if i < 0 {
		return reply{}, store.ErrNotFound
	}
	from := number(v.QueryParam("from"))
	var seqs []int
	for _, place := range files[i].Page(from) {
		seqs = append(seqs, place.Step().Seqs()...)
	}
	if err := v.load(seqs); err != nil {
		return reply{}, err
	}
	return v.fragment(v.renderer.Edits(files[i], from), nil)
}

package handlers

import (
	"errors"
	"slices"

	"turnfold/store/db"
	"turnfold/views"
)

func showFiles(r *sessionRequest) (reply, error) {
	r.page.Tab = "files"
	turns, err := r.chat.EditingTurns()
	frame, frameErr := r.frame()
	return reply{component: frame.Files(r.page, views.ChangedFiles(turns))}, errors.Join(err, frameErr)
}

func showEdits(r *sessionRequest) (reply, error) {
	turns, err := r.chat.EditingTurns()
	if err != nil {
		return reply{}, err
	}
	files := views.ChangedFiles(turns)
	i := slices.IndexFunc(files, func(file *views.ChangedFile) bool { return file.Path == r.QueryParam("path") })
	if i < 0 {
		return reply{}, db.ErrNotFound
	}
	from := number(r.QueryParam("from"))
	var seqs []int
	for _, place := range files[i].Page(from) {
		seqs = append(seqs, place.Step().Seqs()...)
	}
	if err := r.load(seqs); err != nil {
		return reply{}, err
	}
	return r.fragment(r.renderer.Edits(files[i], from), nil)
}

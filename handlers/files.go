package handlers

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"turnfold/store/db"
	"turnfold/views"
)

const (
	// editsAtOnce is how many edits the page composes before it is sent. If there are more, their sizes follow.
	editsAtOnce = 100
	// linesInPlace is about how much a page draws for a browser that runs no script. Further diffs are links.
	linesInPlace = 5000
)

func showFiles(r *sessionRequest) (reply, error) {
	c, err := r.changes()
	if err != nil {
		return reply{}, err
	}
	switch {
	case r.QueryParam("open") != "":
		err = c.expand()
	case r.QueryParam("all") != "":
		err = c.measure(everyEdit)
	default:
		err = c.measure(editsAtOnce)
	}
	frame, frameErr := r.frame()
	return reply{component: frame.Files(r.page, c.Changes)}, errors.Join(err, frameErr)
}

func (c *changes) expand() error {
	if err := c.measure(everyEdit); err != nil {
		return err
	}
	for lines := 0; c.Expanded < len(c.Page(0)) && lines < linesInPlace; c.Expanded++ {
		size := c.Files[c.Expanded].Size
		lines += size.Added + size.Removed
	}
	return c.compose(c.Files[:c.Expanded])
}

// showFilesUpdate sends the list again, unless the page has this revision.
func showFilesUpdate(r *sessionRequest) (reply, error) {
	if asked := r.QueryParam("revision"); asked != "" && int64(number(asked)) == r.page.Revision {
		return reply{send: func() error { return r.NoContent(http.StatusNoContent) }}, nil
	}
	c, err := r.changes()
	if err != nil {
		return reply{}, err
	}
	err = c.measure(everyEdit)
	_, frameErr := r.frame()
	return reply{component: r.page.FilesUpdate(c.Changes)}, errors.Join(err, frameErr)
}

func showMoreFiles(r *sessionRequest) (reply, error) {
	c, err := r.changes()
	if err != nil {
		return reply{}, err
	}
	c.Files = c.Page(number(r.QueryParam("from")))
	if err := c.measure(everyEdit); err != nil {
		return reply{}, err
	}
	return r.fragment(c.FileRows(c.Files, false), nil)
}

func showFileTree(r *sessionRequest) (reply, error) {
	c, err := r.changes()
	if err != nil {
		return reply{}, err
	}
	return r.fragment(c.Tree(), nil)
}

// changedFile finds the file that the URL names.
func (r *sessionRequest) changedFile() (*changes, *views.ChangedFile, error) {
	c, err := r.changes()
	if err != nil {
		return nil, nil, err
	}
	i := slices.IndexFunc(c.Files, func(file *views.ChangedFile) bool { return file.Path == r.QueryParam("path") })
	if i < 0 {
		return nil, nil, db.ErrNotFound
	}
	return c, c.Files[i], nil
}

func showFile(r *sessionRequest) (reply, error) {
	c, file, err := r.changedFile()
	if err == nil {
		err = c.compose([]*views.ChangedFile{file})
	}
	if err != nil {
		return reply{}, err
	}
	r.renderer.Whole = r.QueryParam("whole") != ""
	if isFragment(r) {
		return reply{component: c.NetDiff(file)}, nil
	}
	frame, err := r.frame()
	return reply{component: frame.File(c.Changes, file, c.NetDiff(file))}, err
}

func showEdits(r *sessionRequest) (reply, error) {
	c, file, err := r.changedFile()
	if err != nil {
		return reply{}, err
	}
	from := number(r.QueryParam("from"))
	if _, err := c.load(file.Page(from)); err != nil || isFragment(r) {
		return reply{component: c.Edits(file, from)}, err
	}
	frame, err := r.frame()
	return reply{component: frame.File(c.Changes, file, c.Edits(file, from))}, err
}

// sendPatch sends the net diff of the file that the URL names, or else of them all.
func sendPatch(r *sessionRequest) (reply, error) {
	c, err := r.changes()
	if err != nil {
		return reply{}, err
	}
	if path := r.QueryParam("path"); path != "" {
		if c.Files = slices.DeleteFunc(c.Files, func(file *views.ChangedFile) bool { return file.Path != path }); len(c.Files) == 0 {
			return reply{}, db.ErrNotFound
		}
	}
	err = c.compose(c.Files)
	var patch strings.Builder
	for _, file := range c.Files {
		patch.WriteString(file.Diff.Patch(file.Path))
	}
	return reply{send: func() error { return r.String(http.StatusOK, patch.String()) }}, err
}

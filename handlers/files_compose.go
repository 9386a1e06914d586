package handlers

import (
	"math"
	"slices"
	"strconv"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"turnfold/replay"
	"turnfold/replay/work/netdiff"
	"turnfold/views"
)

const (
	everyEdit     = math.MaxInt
	keptFileSizes = 8192
)

// editor is the session or a subagent, with its URL and the edition of its events.
type editor struct {
	sessionChat
	base    string
	edition int64
}

// fileSizes remembers the sizes of net diffs by their files' marks, so that a running session composes only what it changes.
type fileSizes struct {
	once sync.Once
	kept *lru.Cache[uint64, views.FileSize]
}

// changes is what a request knows of the changed files, and can read more of.
type changes struct {
	views.Changes
	editors []editor
	sizes   *lru.Cache[uint64, views.FileSize]
}

func (r *sessionRequest) subagentEditors() ([]editor, error) {
	subagents, err := r.ownSubagents()
	return slices.DeleteFunc(subagents, func(e editor) bool { return !e.session.Edited }), err
}

// changes lists the files that the session and its subagents changed. It reads no events.
func (r *sessionRequest) changes() (*changes, error) {
	r.page.Tab = "files"
	turns, err := r.chat.EditingTurns()
	if err != nil {
		return nil, err
	}
	return r.changesIn(turns)
}

// changesIn is changes for a caller that has the session's turns.
func (r *sessionRequest) changesIn(turns []*replay.Turn) (*changes, error) {
	subagents, err := r.subagentEditors()
	if err != nil {
		return nil, err
	}
	memo := &r.server.fileSizes
	memo.once.Do(func() { memo.kept, _ = lru.New[uint64, views.FileSize](keptFileSizes) })
	own := editor{sessionChat{r.page.Session, r.chat}, r.renderer.Base, r.page.Edition}
	c := &changes{editors: append([]editor{own}, subagents...), sizes: memo.kept}
	c.Renderers = []*views.Renderer{r.renderer}
	for _, subagent := range subagents {
		renderer := *r.renderer
		renderer.Session, renderer.Base = subagent.session, subagent.base
		c.Renderers = append(c.Renderers, &renderer)
	}
	editors := []netdiff.Editor{{Dir: r.page.Dir, Turns: turns}}
	for _, subagent := range subagents {
		turns, err := subagent.chat.EditingTurns()
		if err != nil {
			return nil, err
		}
		editors = append(editors, netdiff.Editor{Dir: subagent.session.Dir, Turns: turns})
	}
	for _, file := range netdiff.Files(editors) {
		c.Files = append(c.Files, &views.ChangedFile{File: file, Mark: c.mark(file)})
	}
	return c, nil
}

// mark hashes all that a file's net diff depends on. Within an edition, an event never changes.
func (c *changes) mark(file *netdiff.File) uint64 {
	text := append(make([]byte, 0, 256), file.Path...)
	for _, edit := range file.Edits {
		text = append(append(text, 0), c.editors[edit.Editor].base...)
		text = strconv.AppendInt(append(text, ' '), c.editors[edit.Editor].edition, 10)
		for _, seq := range edit.Step().Seqs() {
			text = strconv.AppendInt(append(text, ' '), int64(seq), 10)
		}
	}
	return replay.KeyOf(string(text))
}

// load reads the events of some edits, and gives each editor's to its renderer.
func (c *changes) load(edits []netdiff.Edit) (events []replay.Events, err error) {
	seqs := make([][]int, len(c.editors))
	for _, edit := range edits {
		seqs[edit.Editor] = append(seqs[edit.Editor], edit.Step().Seqs()...)
	}
	for i, e := range c.editors {
		if c.Renderers[i].Events, err = e.chat.Events(seqs[i]); err != nil {
			return nil, err
		}
		events = append(events, c.Renderers[i].Events)
	}
	return events, nil
}

// compose gives files their net diffs and sizes.
func (c *changes) compose(files []*views.ChangedFile) error {
	var edits []netdiff.Edit
	for _, file := range files {
		edits = append(edits, file.Edits...)
	}
	events, err := c.load(edits)
	if err != nil {
		return err
	}
	for _, file := range files {
		file.Diff = file.Net(events)
		file.Size.Added, file.Size.Removed = file.Diff.Size()
		file.Size.Parts = max(len(file.Diff), 1)
		c.sizes.Add(file.Mark, file.Size)
	}
	return nil
}

// measure gives files their sizes. It composes nothing if that would take more than so many edits.
func (c *changes) measure(budget int) error {
	var unknown []*views.ChangedFile
	for _, file := range c.Files {
		if change, only := file.OnlyChange(); only {
			file.Size = views.FileSize{Added: change.Added, Removed: change.Removed, Parts: 1}
		} else if size, kept := c.sizes.Get(file.Mark); kept {
			file.Size = size
		} else {
			unknown, budget = append(unknown, file), budget-len(file.Edits)
		}
	}
	if budget < 0 {
		return nil
	}
	return c.compose(unknown)
}

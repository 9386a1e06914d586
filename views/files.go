package views

import (
	"slices"
	"strconv"
	"strings"

	"turnfold/replay"
	"turnfold/replay/work/netdiff"
	"turnfold/views/markup"
)

const (
	editsPerPage = 5
	filesPerPage = 300
	// netDiffLines is how much of a net diff is drawn before the reader asks for the rest.
	netDiffLines = 400
	// A change of up to this many files or lines opens with its diffs showing.
	fewFiles, fewLines = 3, 300
)

// Changes is what a session and its subagents did to files.
type Changes struct {
	Files []*ChangedFile
	// Renderers has one for each editor, the session's first.
	Renderers []*Renderer
	// Expanded counts the files, from the first, whose Diff is drawn in place.
	Expanded int
}

// Page is the files from the one at position from on.
func (c Changes) Page(from int) []*ChangedFile {
	return c.Files[min(from, len(c.Files)):min(from+filesPerPage, len(c.Files))]
}

// ChangedFile is a file with as much of its net diff as has been worked out.
type ChangedFile struct {
	*netdiff.File
	// Mark changes when the net diff may have.
	Mark uint64
	Size FileSize
	Diff netdiff.Net
}

// FileSize sizes a net diff. Parts is 0 until it is known.
type FileSize struct{ Added, Removed, Parts int }

// Page is the edits from the one at position from on.
func (file *ChangedFile) Page(from int) []netdiff.Edit {
	return file.Edits[min(from, len(file.Edits)):min(from+editsPerPage, len(file.Edits))]
}

func pathID(kind, path string) string { return kind + "-" + strconv.FormatUint(replay.KeyOf(path), 36) }

func (file *ChangedFile) folder() string { return file.Path[:strings.LastIndexByte(file.Path, '/')+1] }

func (file *ChangedFile) name() string { return file.Path[len(file.folder()):] }

func (file *ChangedFile) rewound() bool {
	return slices.ContainsFunc(file.Edits, func(edit netdiff.Edit) bool { return edit.Turn.Abandoned })
}

func (c Changes) total() (total FileSize, known bool) {
	for _, file := range c.Files {
		if file.Size.Parts == 0 {
			return FileSize{}, false
		}
		total.Added, total.Removed = total.Added+file.Size.Added, total.Removed+file.Size.Removed
	}
	return total, true
}

func (c Changes) startsOpen() bool {
	total, known := c.total()
	return c.Expanded > 0 || len(c.Files) <= fewFiles || known && total.Added+total.Removed <= fewLines
}

// url is an address under the session's that names the file.
func (c Changes) url(path string, file *ChangedFile, pairs ...string) string {
	return c.Renderers[0].URL(path, append(pairs, "path", file.Path)...)
}

func (c Changes) listing(file *ChangedFile, part netdiff.Part) block {
	return c.Renderers[0].listing(Place{}, markup.DiffLines(part.Patch), file.Path, netDiffLines)
}

var breakTexts = map[netdiff.Break]string{
	netdiff.Changed:     "Here the file had changed in a way that no edit shows, perhaps by a command or by hand. Then:",
	netdiff.Unplaced:    "The next edit does not say where it was made, and may overlap an earlier one:",
	netdiff.Overwritten: "Then the file was written whole or removed. What it held before is not all on record:",
}

// emptyText explains a part that has no lines.
func emptyText(file *ChangedFile) string {
	if len(file.Edits) > 1 && len(file.Diff) == 1 {
		return "The edits leave no net change."
	}
	return "No lines are on record: the file was removed, moved, or left empty or as it was."
}

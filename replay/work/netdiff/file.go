package netdiff

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"turnfold/replay"
)

// Editor is a session or one of its subagents.
type Editor struct {
	Dir string
	// Turns are at least those that changed a file.
	Turns []*replay.Turn
}

// Edit is a call that changed a file.
type Edit struct {
	// Editor is a position among those given to Files, and Index one in the turn's Steps.
	Editor, Index int
	Turn          *replay.Turn
	// Diffs are the positions of the file's among the call's.
	Diffs []int

	at int64
}

// Step is the call.
func (e Edit) Step() *replay.Step { return &e.Turn.Steps[e.Index] }

// File is a changed file, with its edits in time order.
type File struct {
	// Path is from the session's folder, if the file is inside it.
	Path  string
	Edits []Edit
}

// Files groups edits by file, in the order of paths. The first editor is the session.
func Files(editors []Editor) []*File {
	edits := editsOf(editors)
	byPath := make(map[string]*File, len(edits))
	for _, edit := range edits {
		for i, change := range edit.Step().Changes {
			name := Path(editors[0].Dir, editors[edit.Editor].Dir, change.Path)
			file := byPath[name]
			if file == nil {
				file = &File{Path: name}
				byPath[name] = file
			}
			if n := len(file.Edits); n == 0 || file.Edits[n-1].Step() != edit.Step() {
				file.Edits = append(file.Edits, edit)
			}
			last := &file.Edits[len(file.Edits)-1]
			last.Diffs = append(last.Diffs, i)
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *File) int { return cmp.Compare(a.Path, b.Path) })
}

func editsOf(editors []Editor) []Edit {
	type call struct {
		key uint64
		at  int64
	}
	edits := make([]Edit, 0, countEdits(editors))
	// A subagent's file can repeat the history that it was started from.
	madeBy := map[call]int{}
	for n, editor := range editors {
		var at int64
		for _, turn := range editor.Turns {
			for i := range turn.Steps {
				step := &turn.Steps[i]
				// An editor's own order holds, whatever its clock says.
				if at = max(at, step.At); len(step.Changes) == 0 {
					continue
				}
				if first, seen := madeBy[call{step.Key, step.At}]; seen && first != n && step.At != 0 {
					continue
				}
				if at = max(at, step.Until); n < len(editors)-1 {
					madeBy[call{step.Key, step.At}] = n
				}
				edits = append(edits, Edit{Editor: n, Index: i, Turn: turn, at: at})
			}
		}
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.at, b.at) })
	return edits
}

func countEdits(editors []Editor) (count int) {
	for _, editor := range editors {
		for _, turn := range editor.Turns {
			for i := range turn.Steps {
				count += min(len(turn.Steps[i].Changes), 1)
			}
		}
	}
	return count
}

// isAbsolute counts a home, a drive and a URL's scheme.
func isAbsolute(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return name != "" && (first == "" || first[0] == '~' || strings.Contains(first, ":"))
}

// Path gives one name to a file that a call made in dir wrote as name: its path from root, if it is inside that.
func Path(root, dir, name string) string {
	slashed := func(p string) string { return strings.ReplaceAll(p, `\`, "/") }
	name, inside := slashed(name), strings.TrimSuffix(slashed(root), "/")+"/"
	// A folder's name can be redacted, and then no longer looks absolute.
	if !isAbsolute(name) && !strings.HasPrefix(name, inside) {
		name = path.Join(slashed(cmp.Or(dir, root)), name)
	}
	if name = path.Clean(name); root == "" {
		return name
	}
	return strings.TrimPrefix(name, inside)
}

// Net composes the file's edits from each editor's events.
func (f *File) Net(events []replay.Events) Net {
	var diffs []replay.Diff
	for _, edit := range f.Edits {
		made := events[edit.Editor].Content(edit.Step()).Tool.Diffs
		for _, i := range edit.Diffs {
			if i < len(made) {
				diffs = append(diffs, made[i])
			}
		}
	}
	return Compose(diffs)
}

// OnlyChange sizes a file that was changed once, which takes no event.
func (f *File) OnlyChange() (_ replay.FileChange, only bool) {
	if first := f.Edits[0]; len(f.Edits) == 1 && len(first.Diffs) == 1 {
		return first.Step().Changes[first.Diffs[0]], true
	}
	return replay.FileChange{}, false
}

// Changes sizes the net diff of each file that a session or its subagents changed.
func Changes(session *replay.Played) []replay.FileChange {
	family := session.Family()
	editors := make([]Editor, len(family))
	for i, member := range family {
		editors[i] = Editor{member.Dir, member.Turns}
	}
	var changes []replay.FileChange
	for files := Files(editors); len(files) > 0; {
		events, loaded := loadEdits(family, files)
		for _, file := range files[:loaded] {
			change, known := file.OnlyChange()
			if change.Path = file.Path; !known {
				change.Added, change.Removed = file.Net(events).Size()
			}
			changes = append(changes, change)
		}
		files = files[loaded:]
	}
	return changes
}

// loadEdits reads the edits of the first few files in the order of each log, which is quicker than file by file.
func loadEdits(family []*replay.Played, files []*File) (events []replay.Events, loaded int) {
	const editsAtOnce = 2000
	seqs := make([][]int, len(family))
	for edits := 0; loaded < len(files) && edits < editsAtOnce; loaded++ {
		if _, known := files[loaded].OnlyChange(); known {
			continue
		}
		for _, edit := range files[loaded].Edits {
			seqs[edit.Editor], edits = append(seqs[edit.Editor], edit.Step().Seqs()...), edits+1
		}
	}
	events = make([]replay.Events, len(family))
	for i, member := range family {
		events[i], _ = member.Events.Pick(seqs[i]) // the log keeps its error
	}
	return events, loaded
}

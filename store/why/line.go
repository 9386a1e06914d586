package why

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"turnfold/store/db"
	"turnfold/store/disk"
)

const (
	maxFileSize = 16 << 20
	// maxFiles bounds the files that a mere ending of a path is taken for.
	maxFiles = 4
)

// lineLeads goes by the line's text and its neighbours', which no rebase or squash changes.
func (f *finder) lineLeads() ([]lead, error) {
	edits, named, err := f.fileLeads()
	if err != nil {
		return nil, err
	}
	f.edited = len(edits) > 0
	if named != nil {
		return f.lineIn(*named, edits)
	}
	files := f.filesBehind(edits)
	if len(files) == 0 {
		return f.lineByNumber(edits)
	}
	var leads []lead
	for _, candidate := range files {
		if edits, err = f.editsOf(candidate); err != nil {
			return nil, err
		}
		found, err := f.lineIn(candidate, edits)
		if err != nil {
			return nil, err
		}
		leads = appendNew(leads, found...)
	}
	if len(leads) > 0 {
		f.note = ""
	}
	return leads, nil
}

// appendNew leaves out steps that are among the leads already.
func appendNew(leads []lead, more ...lead) []lead {
	for _, l := range more {
		isSame := func(known lead) bool { return known.doer == l.doer && known.turn == l.turn && known.step == l.step }
		if !slices.ContainsFunc(leads, isSame) {
			leads = append(leads, l)
		}
	}
	return leads
}

func (f *finder) lineIn(source file, edits []lead) ([]lead, error) {
	content, err := readText(source.path())
	if err != nil {
		return nil, db.Refuse("cannot read %s: %s", f.Path, disk.Cause(err))
	}
	lines := strings.Split(strings.TrimSuffix(content, "\n"), "\n")
	if f.Line > len(lines) {
		f.note = "The file does not have so many lines."
		return nil, nil
	}
	wanted := newTarget(lines, f.Line-1)
	if wanted == nil {
		f.note = "That line is blank."
		return nil, nil
	}
	leads, err := f.writersOf(edits, 0, wanted)
	if err == nil && len(leads) == 0 {
		leads, err = f.lineByBlame(source, wanted)
	}
	if len(leads) == 0 {
		f.note = cmp.Or(f.note, "No edit on record wrote that line. A person or a shell command may have.")
	}
	return leads, err
}

func readText(path string) (string, error) {
	opened, _, err := disk.Open(path)
	if err != nil {
		return "", err
	}
	defer opened.Close()
	content, err := io.ReadAll(io.LimitReader(opened, maxFileSize))
	return strings.TrimPrefix(string(content), "\uFEFF"), err
}

// lineByBlame asks git, for a file that has been renamed, or a line that a command wrote and an agent committed.
func (f *finder) lineByBlame(source file, wanted *target) ([]lead, error) {
	// Blame obeys a repository's settings, so it runs only in the one that the user is in.
	if source.top == "" || filepath.ToSlash(disk.Worktree(f.Dir)) != source.top {
		return nil, nil
	}
	hash, formerName := blame(f.ctx, source, f.Line)
	if hash == "" {
		return nil, nil
	}
	if formerName != source.name {
		edits, err := f.editsOf(file{source.top, formerName, source.repository})
		if err != nil {
			return nil, err
		}
		if leads, err := f.writersOf(edits, 0, wanted); err != nil || len(leads) > 0 {
			return leads, err
		}
	}
	leads, err := f.byHash(hash)
	if made, found := readCommit(f.ctx, source.top, hash); err == nil && len(leads) == 0 && found {
		leads, err = f.byMessage(made, nil)
	}
	for i := range leads {
		leads[i].link, leads[i].line = CommittedLine, wanted.text
		f.note = "No edit on record wrote that line, so this is its commit, by git blame."
	}
	return leads, err
}

// filesBehind finds the edited files on this machine: where they were edited, and in their repositories' main worktrees.
func (f *finder) filesBehind(edits []lead) (files []file) {
	seen := map[string]bool{}
	for _, edit := range edits {
		if len(files) >= maxFiles || edit.fed || seen[edit.path] {
			continue
		}
		seen[edit.path] = true
		for _, path := range []string{f.inMainWorktree(edit), filepath.FromSlash(edit.path)} {
			if existsLocally(path) && !slices.Contains(files, fileAt(path)) {
				files = append(files, fileAt(path))
			}
		}
	}
	return files
}

// inMainWorktree is the longest ending of the edited path that the project's folder has, or "".
func (f *finder) inMainWorktree(edit lead) string {
	const query = `SELECT root FROM places JOIN sessions ON place = places.id WHERE key = ? AND places.machine = ''`
	root, err := db.First(f.tx.SQL, query, db.Args(edit.doer), db.ScanOne[string])
	if err != nil || !existsLocally(root) {
		return ""
	}
	for rest, more := edit.path, true; more && len(rest) >= len(f.Path); _, rest, more = strings.Cut(rest, "/") {
		if path := filepath.Join(root, rest); existsLocally(path) {
			return path
		}
	}
	return ""
}

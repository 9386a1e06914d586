package why

import (
	"database/sql"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turnfold/store"
	"turnfold/store/db"
	"turnfold/store/disk"
)

// file is a file on this machine, or one that was there. Its paths have forward slashes.
type file struct {
	// top is the worktree that it is in, and name its path from there. Outside a repository, top is empty.
	top, name string
	// repository is the main worktree.
	repository string
}

func fileAt(absolute string) file {
	folder := disk.Resolved(filepath.Dir(absolute))
	top := disk.Worktree(folder)
	name := filepath.ToSlash(filepath.Join(folder, filepath.Base(absolute)))
	if top == "" {
		return file{name: name}
	}
	slashed := filepath.ToSlash(top)
	return file{slashed, strings.TrimPrefix(name, slashed+"/"), filepath.ToSlash(disk.Repository(top))}
}

func (f file) path() string { return filepath.FromSlash(path.Join(f.top, f.name)) }

// existsLocally never looks at a path that names another host.
func existsLocally(path string) bool { return disk.IsLocal(path) && disk.Exists(path) }

// fileLeads lists the turns that edited the file in question. It also returns that file, if the question names one on this machine.
func (f *finder) fileLeads() ([]lead, *file, error) {
	typed := f.Path
	if rest, found := strings.CutPrefix(filepath.ToSlash(typed), "~/"); found && f.Home != "" {
		typed = filepath.Join(f.Home, rest)
	}
	absolute := typed
	if !filepath.IsAbs(typed) && f.Dir != "" {
		absolute = filepath.Join(f.Dir, typed)
	}
	if existsLocally(absolute) {
		found := fileAt(absolute)
		if info, err := os.Stat(absolute); err == nil && info.IsDir() {
			folder := strings.TrimRight(f.Path, `/\`)
			return nil, nil, db.Refuse("%s is a folder; name a file, or list the sessions with file:%s/", f.Path, folder)
		}
		leads, err := f.editsOf(found)
		return leads, &found, err
	}
	leads, err := f.editsEndingIn(typed)
	if err == nil && len(leads) == 0 && disk.IsLocal(absolute) {
		// It may have been deleted here, and edited in another worktree.
		leads, err = f.editsOf(fileAt(absolute))
	}
	return f.preferOwnProject(leads), nil, err
}

func (f *finder) editsEndingIn(ending string) ([]lead, error) {
	var args store.Arguments
	query := leadColumns + `, path FROM edits CROSS JOIN sessions ON key = session
		WHERE ` + store.EditsAny([]string{ending}, &args) + leadOrder
	leads, err := db.Collect(f.tx.SQL, query, args, func(rows *sql.Rows, l *lead) error {
		l.link, l.step = Edited, anyStep
		return rows.Scan(&l.doer, &l.listed, &l.project, &l.fed, &l.turn, &l.path)
	})
	return f.visible(leads), err
}

// projectAt is the label of a folder's project, or "".
func (f *finder) projectAt(dir string) string {
	label, _ := f.tx.ProjectAt(store.PlaceOf(disk.Repository(dir), dir, ""))
	return label
}

// preferOwnProject keeps only the leads in the project that the user is in, if there are any.
func (f *finder) preferOwnProject(leads []lead) []lead {
	if f.Dir == "" || !slices.ContainsFunc(leads, func(l lead) bool { return l.project != leads[0].project }) {
		return leads
	}
	if own := f.within(leads, f.projectAt(f.Dir)); len(own) > 0 {
		return own
	}
	return leads
}

func (f *finder) within(leads []lead, project string) []lead {
	return slices.DeleteFunc(slices.Clone(leads), func(l lead) bool { return project == "" || !f.isIn(l, project) })
}

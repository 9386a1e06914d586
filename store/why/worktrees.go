package why

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turnfold/replay/project"
	"turnfold/store"
	"turnfold/store/disk"
)

// editsOf finds a file's edits in every worktree of its repository.
func (f *finder) editsOf(wanted file) ([]lead, error) {
	if wanted.top == "" {
		leads, err := f.editsEndingIn(path.Base(wanted.name))
		same := memo(func(edited string) bool { return existsLocally(edited) && fileAt(edited) == wanted })
		return slices.DeleteFunc(leads, func(l lead) bool { return l.path != wanted.name && (l.fed || !same(l.path)) }), err
	}
	leads, err := f.editsEndingIn(wanted.name)
	label := f.projectAt(wanted.repository)
	type place struct {
		folder string
		doer   int64
	}
	verdicts := memo(wanted.judge)
	startedIn := memo(func(p place) bool {
		doer, err := f.session(p.doer)
		return err == nil && strings.HasPrefix(store.EditedPath("", doer.Dir)+"/", p.folder+"/")
	})
	return slices.DeleteFunc(leads, func(l lead) bool {
		folder := l.path[:max(len(l.path)-len(wanted.name)-1, 0)]
		if folder == wanted.top || folder == wanted.repository {
			return false
		}
		if !l.fed && verdicts(folder) != unknown {
			return verdicts(folder) == other
		}
		return l.project != label || !startedIn(place{folder, l.doer})
	}), err
}

// verdict says whether a folder is the top of a worktree of some repository.
type verdict int

const (
	unknown verdict = iota
	same
	other
)

// judge tells another worktree from a subfolder that has a file of the same name, and from another repository.
func (f file) judge(folder string) verdict {
	if existsLocally(folder) {
		if fileAt(filepath.Join(folder, f.name)) == (file{filepath.ToSlash(disk.Resolved(folder)), f.name, f.repository}) {
			return same
		}
		return other
	}
	// The folder is gone.
	guess := project.Guess(folder, "")
	switch {
	case existsLocally(filepath.Join(f.top, path.Base(folder), f.name)):
		return other
	case guess.Kind == project.Repository && guess.Root == f.repository:
		return same
	}
	return unknown
}

func memo[K comparable, V any](compute func(K) V) func(K) V {
	known := map[K]V{}
	return func(key K) V {
		value, found := known[key]
		if !found {
			value = compute(key)
			known[key] = value
		}
		return value
	}
}

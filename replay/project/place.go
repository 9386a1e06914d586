// Package project tells which repository a working folder belongs to, and names repositories apart.
// It works on paths alone, whichever system wrote them.
package project

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Place is what one session tells of its project.
type Place struct {
	// Root is a folder, with forward slashes.
	Root string
	Kind Kind
	// Hint is the repository that Root is a worktree of, if there is such a one: its path, or only its name.
	Hint string
}

// Kind says how much is known of a Root.
type Kind int

// The kinds, from the least known.
const (
	// Folder may be anywhere.
	Folder Kind = iota
	// InRepository is a repository or a folder inside one.
	InRepository
	// Repository is the top of one.
	Repository
)

var (
	// Some tools keep the worktrees of all repositories in one folder, where only the repository's name shows.
	pooled = regexp.MustCompile(
		`^(.*?)/(?:\.codex/worktrees/[^/]+|\.kandev/tasks/[^/]+|conductor/workspaces|\.\w+-worktrees|\.\w+/\w+-worktrees)/([^/]+)`)
	// Others make them inside the repository, as in shop/.claude/worktrees/fix, unless that folder is the home folder.
	nested = regexp.MustCompile(`^(.*?)/\.(?:[\w-]+/worktrees|worktrees?|trees|wt|conductor)/([^/]+)`)
	// Or next to it, as in shop.worktrees/fix.
	beside = regexp.MustCompile(`^(.*?/[^/]*[^/._-])[._-]+(?:worktrees?|wt)/`)
	// A plain worktrees folder may be inside a repository, or hold a folder for each.
	plain = regexp.MustCompile(`^(.*?)/worktrees/([^/]+)`)

	home = regexp.MustCompile(`(?i)^(?:|~|/root|/tmp|(?:[a-z]:|/mnt/[a-z])?(?:/(?:var/)?(?:home|users)(?:/[^/]+)?)?)$`)
	// The disks of Windows and macOS ignore case.
	caseless = regexp.MustCompile(`^(?:[A-Za-z]:|//|/mnt/[a-z]/|(?i:/users/|/volumes/))`)
	mounted  = regexp.MustCompile(`^/mnt/([a-z])/`)
)

// At is the place of a repository whose top folder is known.
func At(repository string) Place { return Place{Root: clean(repository), Kind: Repository} }

// Guess goes by the usual layouts of worktrees. The branch is the one that was checked out in dir, or "".
func Guess(dir, branch string) Place {
	dir = clean(dir)
	if found := pooled.FindStringSubmatch(dir); found != nil {
		return Place{Root: found[1] + "/worktrees/" + found[2], Hint: found[2]}
	}
	if found := nested.FindStringSubmatch(dir); found != nil {
		if IsHome(found[1]) {
			return Place{Root: found[1] + "/worktrees/" + found[2], Hint: found[2]}
		}
		return At(found[1])
	}
	if found := beside.FindStringSubmatch(dir); found != nil && !strings.EqualFold(Name(found[1]), "git") {
		return At(found[1])
	}
	if found := plain.FindStringSubmatch(dir); found != nil {
		return Place{Root: found[0], Hint: found[2]}
	}
	// Claude Code writes HEAD outside a repository too.
	if branch == "" || branch == "HEAD" {
		return Place{Root: dir}
	}
	return Place{Root: dir, Kind: InRepository, Hint: withoutBranch(dir, branch)}
}

// withoutBranch takes shop-fix-cart, on the branch fix/cart, for a worktree of shop. It is "" for any other name.
func withoutBranch(dir, branch string) string {
	for _, slug := range []string{strings.ReplaceAll(branch, "/", "-"), Name(branch)} {
		rest, _ := strings.CutSuffix(dir, slug)
		if sibling := strings.TrimRight(rest, "._-"); rest != dir && sibling != rest && Name(sibling) != "" {
			return sibling
		}
	}
	return ""
}

// IsHome says whether a folder is one that holds all kinds of projects, even if it is a repository of dotfiles.
func IsHome(dir string) bool { return home.MatchString(clean(dir)) }

// Name is the last element of a root.
func Name(root string) string { return root[strings.LastIndex(root, "/")+1:] }

func clean(dir string) string {
	dir = strings.TrimPrefix(strings.ReplaceAll(dir, `\`, "/"), "//?/")
	return strings.TrimRight(dir, "/")
}

// identity is the same for all the ways in which a system spells one folder.
func identity(root string) string {
	if !caseless.MatchString(root) {
		return root
	}
	return strings.ToLower(norm.NFC.String(mounted.ReplaceAllString(root, "$1:/")))
}

func compare(a, b Place) int { return cmp.Or(cmp.Compare(b.Kind, a.Kind), cmp.Compare(a.Root, b.Root)) }

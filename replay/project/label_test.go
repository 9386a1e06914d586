package project

import (
	"slices"
	"strings"
	"testing"
)

func TestLabels(t *testing.T) {
	// A folder is followed by @ and its branch, or by ! if git says that it is a repository.
	for want, folders := range map[string][]string{
		"shop shop shop shop": {
			"/h/shop", "/h/shop.worktrees/feat/a", "/h/shop/.worktrees/feat/b", "/h/shop/.claude/worktrees/c/core",
		},
		"shop shop": {"/h/shop-wt/a", "/h/shop__worktrees/b"},
		"cart cart cart cart": {"/home/a/src/cart@main", "/home/a/.codex/worktrees/9f/cart/api",
			"/home/a/.cursor/worktrees/cart/x", "/home/a/conductor/workspaces/cart/oslo"},
		"api api":                           {"/home/a/.codex/worktrees/9f/api", "/home/a/.codex/worktrees/77/api"},
		"a/api b/api worktrees/api":         {"/a/api!", "/b/api!", "/home/a/.codex/worktrees/9f/api"},
		"app app app":                       {"/h/app@main", "/h/app/web@main", "/h/app/web/src"},
		"app lib":                           {"/h/app!", "/h/app/lib!"},
		"code tool":                         {"/h/code@HEAD", "/h/code/tool@main"},
		"ann tool":                          {"/home/ann@main", "/home/ann/tool"},
		"till till till-admin":              {"/h/till@main", "/h/till-fix-cart@fix/cart", "/h/till-admin@main"},
		"voice-memos":                       {"/h/voice-memos@memos"},
		"client-a/backend client-b/backend": {"/h/client-a/backend", "/h/client-b/backend"},
		"x/src/api y/src/api z/api":         {"/x/src/api", "/y/src/api", "/z/api"},
		"ledger ledger ledger":              {`C:\Work\Ledger\`, `c:/work/ledger`, "/mnt/c/work/ledger"},
		"Café Café":                         {"/Users/a/Café", "/Users/a/cafe\u0301"},
		"/h/Notes /h/notes":                 {"/h/Notes", "/h/notes"},
		" ":                                 {"", "/"},
	} {
		var places []Place
		for _, folder := range folders {
			dir, branch, _ := strings.Cut(folder, "@")
			if top, proven := strings.CutSuffix(dir, "!"); proven {
				places = append(places, At(top))
			} else {
				places = append(places, Guess(dir, branch))
			}
		}
		reversed := slices.Clone(places)
		slices.Reverse(reversed)
		for _, labels := range []map[Place]string{Labels(places), Labels(reversed)} {
			var got []string
			for _, place := range places {
				got = append(got, labels[place])
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%q are labelled %q, want %q", folders, got, want)
			}
		}
	}
}

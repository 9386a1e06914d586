package work

import "strings"

// advance makes a new commit the tip. It returns the hash of the commit that an amend replaced, if the session made that.
func (t *Tracker) advance(next Tip, amends bool) (replaced string) {
	agree := func(a, b string) bool { return a == b || a == "" || b == "" }
	if amends && agree(t.Tip.Branch, next.Branch) && agree(t.Tip.Dir, next.Dir) {
		replaced = t.Tip.Ref
	}
	t.Tip = Tip{strings.Clone(next.Ref), strings.Clone(next.Branch), strings.Clone(next.Dir)}
	return replaced
}

// Stated takes a deed as a share states it. The commit that it amended may be in a turn that the share leaves out.
func (t *Tracker) Stated(deed Deed) Deed {
	if deed.Kind == Commit && deed.Ref != "" && t.advance(Tip{Ref: deed.Ref}, true) != deed.Replaces {
		deed.Replaces = ""
	}
	deed.Scope = deed.Scope.within(t.Root)
	return deed
}

// branchOf reads "[main 1a2b3c4]".
func branchOf(output, hash string) string {
	before, _, announced := strings.Cut(output, " "+hash+"]")
	if !announced {
		return ""
	}
	branch, _, _ := strings.Cut(before[strings.LastIndexByte(before, '[')+1:], " ")
	return branch
}

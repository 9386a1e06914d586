package work_test

import (
	"testing"

	"turnfold/replay/work"
)

func TestCommits(t *testing.T) {
	const merged, pushed = "Merge made by the 'ort' strategy.", "To host:a.git\n   1111111..abc1234  main -> main"
	for name, c := range map[string]struct {
		got  *session
		want string
	}{
		"plain":          {run("git add -A && git commit -m 'Fix it'", 0, "[main abc1234] Fix it\n 1 file changed"), "commit abc1234 Fix it"},
		"first":          {run("git -C a -c x=y commit -am One", 0, "[main (root-commit) abc1234] One"), "commit abc1234 One"},
		"amended":        {run("git commit --amend --no-edit", 0, "[detached HEAD abc1234] Old"), "commit abc1234 Old"},
		"push failed":    {run("git commit -m A && git push", 1, "[main abc1234] A\nrejected"), "commit abc1234 A"},
		"picked":         {run("git cherry-pick a b", 0, "[x abc1234] A\n[x def5678] B"), "commit abc1234 A; commit def5678 B"},
		"noisy hook":     {run("git commit -m A", 0, "[tmp 9999999] fixture\n[main abc1234] A"), "commit abc1234 A"},
		"only printed":   {run("cat log; echo git commit", 0, "[main abc1234] A").run("git log --grep commit", 0, "[main abc1234] A"), ""},
		"refused":        {run("git commit -m A", 1, "hook failed").run("git log --oneline", 0, "abc1234 A"), ""},
		"nothing new":    {run("git commit -m A; git log --oneline", 0, "nothing to commit\nabc1234 A"), ""},
		"fast-forward":   {run("git merge x && git push", 0, "Fast-forward\n"+pushed), ""},
		"replayed":       {run("git commit -m A", 0, "[x abc1234] A").run("git commit -m A", 0, "[x abc1234] A"), "commit abc1234 A"},
		"quiet":          {run("git commit -qm A; git log --oneline -2", 0, "abc1234 (HEAD -> x) A\n1111111 B"), "commit abc1234 A"},
		"quiet, clean":   {run("git commit -qF - <<E && git status\nA\n\nWhy\nE", 0, "nothing to commit"), "commit A"},
		"long log":       {run("git commit -qm A", 0, "").run("git log", 0, "commit abc1234\nAuthor: a\n\n    A\n"), "commit abc1234 A"},
		"rev-parse":      {run(`git commit -qm "$M" && git rev-parse --short HEAD`, 0, "abc1234"), "commit abc1234"},
		"merge, graph":   {run("git merge x -m M", 0, merged).run("git log --graph --oneline", 0, "*   abc1234 M\n|\\"), "commit abc1234 M"},
		"merge, push":    {run("git pull && git merge x -m M", 0, merged).run("git push", 0, pushed), "commit abc1234 M"},
		"moved on":       {run("git merge x -m M", 0, merged).run("git checkout y", 0, "").run("git push", 0, pushed), "commit M"},
		"other checkout": {run("git -C a merge x -m M", 0, merged).run("git -C b push", 0, pushed), "commit M"},
	} {
		if got := c.got.String(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestPullRequests(t *testing.T) {
	const url, gitLab = "https://github.com/a/b/pull/9", "https://git.example/a/b/-/merge_requests/3"
	tool := func(name string) *session {
		return new(session).call(work.Call{Tool: name, Opaque: true}, exited(0, `{"url":"`+url+`"}`))
	}
	for name, c := range map[string]struct {
		got  *session
		want string
	}{
		"gh":       {run(`git push && gh pr create --title "Fix it" --body x`, 0, "remote: "+url+"1\n"+url), "pull_request " + url + " Fix it"},
		"captured": {run(`U=$(gh pr create -f); echo "Opened $U"`, 0, "Opened "+url), "pull_request " + url},
		"glab":     {run("glab mr create --fill", 0, "!3 Fix\n "+gitLab), "pull_request " + gitLab},
		"tool":     {tool("mcp__github__create_pull_request"), "pull_request " + url},
		"fetched":  {tool("mcp__github__get_pull_request"), ""},
		"existing": {run("gh pr create -f || gh pr view", 0, "a pull request for branch \"x\" already exists:\n"+url+"\n"+url), ""},
		"viewed":   {run("gh pr view 9 --json url,createdAt", 0, url), ""},
	} {
		if got := c.got.String(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

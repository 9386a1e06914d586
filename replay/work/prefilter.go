package work

import "strings"

// Most commands only read or search, and parsing them all would slow indexing down.
// These look at the first word of whatever could be a command, and err towards yes.

var (
	openings   = setOf("if then else elif do while until ! {")
	separators = [256]bool{';': true, '&': true, '|': true, '(': true, '\n': true}
)

// promising says whether a script could deliver something, or print the hash of an earlier commit.
func promising(source string) bool { return mentions(source, true) }

// delivers says whether a script could commit, open a pull request or check something.
func delivers(source string) bool { return source == pullRequestTool || mentions(source, false) }

func mentions(source string, anyGit bool) bool {
	start := 0
	for end := range len(source) + 1 {
		if end < len(source) && !separators[source[end]] {
			continue
		}
		if end > start+1 && starts(source[start:end], anyGit) {
			return true
		}
		start = end + 1
	}
	return false
}

func starts(text string, anyGit bool) bool {
	word, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
	if name, _, assigns := strings.Cut(word, "="); assigns || openings[word] {
		return name != "" && (strings.ContainsAny(word, `"'`) || rest != "" && starts(rest, anyGit))
	}
	program := programOf(strings.Trim(word, `"')`))
	if _, wraps := wrappers[program]; wraps || shells[program] {
		return true
	}
	if _, known := tools[program]; known {
		return true
	}
	switch {
	case program == "git":
		return anyGit || containsAny(rest, "commit", "merge", "cherry-pick", "revert", "rebase", "pull")
	case forges[program] != nil:
		return containsAny(rest, "create", "pull-request")
	case interpreters[program]:
		return containsAny(rest, "-m ", "test", "spec")
	}
	return strings.ContainsAny(word, "/.") && kindOfTask(program) != ""
}

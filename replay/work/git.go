package work

import (
	"cmp"
	"slices"
	"strings"
)

// gitCommand is a git subcommand and what follows it.
type gitCommand struct {
	verb string
	command
}

var (
	// series can make any number of commits.
	series    = setOf("cherry-pick revert rebase")
	movesHead = setOf("commit merge pull cherry-pick revert rebase am checkout switch reset")
)

func gitCommands(s *script) (list []gitCommand) {
	for _, c := range s.commands {
		for c.program == "git" && len(c.args) > 0 {
			arg := c.args[0]
			c.args = c.args[1:]
			if !strings.HasPrefix(arg, "-") {
				list = append(list, gitCommand{arg, c})
				break
			}
			if len(c.args) > 0 && (arg == "-C" || arg == "-c" || arg == "--git-dir" || arg == "--work-tree") {
				if arg != "-c" {
					c.dir = c.args[0]
				}
				c.args = c.args[1:]
			}
		}
	}
	return list
}

func (c command) has(options ...string) bool {
	return slices.ContainsFunc(c.args, func(arg string) bool { return slices.Contains(options, arg) })
}

// option is the first line of an option's value, unless the shell would have changed that.
func (c command) option(short byte, long string) string {
	for i, arg := range c.args {
		value, given := strings.CutPrefix(arg, long+"=")
		clustered := len(arg) >= 2 && len(arg) <= 4 && arg[0] == '-' && arg[1] != '-' && arg[len(arg)-1] == short
		if (arg == long || clustered) && i+1 < len(c.args) {
			value, given = c.args[i+1], true
		}
		if value = firstLine(value); given {
			if strings.Contains(value, unknown) {
				return ""
			}
			return value
		}
	}
	return ""
}

// subject is that of the commit that the command would make, if it says.
func (g gitCommand) subject() string { return cmp.Or(g.option('m', "--message"), firstLine(g.input)) }

// announced lists the commits that git reports as just made: "[main (root-commit) 1a2b3c4] Subject".
func announced(output string) (made []Deed) {
	for line := range lines(output) {
		if line[0] != '[' {
			continue
		}
		label, subject, _ := strings.Cut(line[1:]+" ", "] ")
		words := strings.Fields(label)
		// The word between branch and hash is translated.
		shaped := len(words) == 2 || len(words) > 2 && len(words) <= 4 && (strings.Contains(label, "HEAD") || words[1][0] == '(')
		if shaped && isHash(words[len(words)-1]) {
			made = append(made, Deed{Kind: Commit, Ref: words[len(words)-1], Name: strings.TrimSpace(subject)})
		}
	}
	return made
}

func isHash(word string) bool {
	return len(word) >= 7 && len(word) <= 64 && strings.Trim(word, "0123456789abcdef") == ""
}

// logged finds the hash of the newest commit with a subject in what `git log` or `git show` printed, short or long.
func logged(output, subject string) string {
	if subject == "" || !strings.Contains(output, subject) {
		return ""
	}
	above := ""
	for line := range lines(output) {
		line = strings.TrimLeft(line, `*|\/_.- `)
		if header, starts := strings.CutPrefix(line, "commit "); starts {
			above, _, _ = strings.Cut(header, " ")
		}
		hash, rest, _ := strings.Cut(line, " ")
		if _, undecorated, decorated := strings.Cut(rest, ") "); decorated && rest[0] == '(' && rest != subject {
			rest = undecorated
		}
		switch {
		case isHash(hash) && rest == subject:
			return hash
		case isHash(above) && line == subject:
			return above
		}
	}
	return ""
}

// head finds the hash of HEAD in what a command printed, if it is one that prints it.
func (g gitCommand) head(output string) string {
	words := operands(g.args)
	var hashes []string
	for line := range lines(output) {
		first, rest, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(line, "* "), "commit "), " ")
		switch g.verb {
		case "push":
			// "1a2b3c4..5d6e7f8  main -> main", or "+ 1a2b3c4...5d6e7f8" if it was forced.
			first, rest, _ = strings.Cut(strings.TrimPrefix(line, "+ "), " ")
			if at := strings.LastIndex(first, ".."); at > 0 && strings.Contains(rest, " -> ") && !strings.Contains(rest, "-> origin/") {
				hashes = append(hashes, first[at+2:])
			}
		case "rev-parse":
			if rest == "" && isHash(first) && slices.Equal(words, []string{"HEAD"}) {
				hashes = append(hashes, first)
			}
		case "log", "show":
			if isHash(first) && (strings.HasPrefix(rest, "(HEAD") || len(words) == 0 && g.has("-1") && !g.has("--all")) {
				hashes = append(hashes, first)
			}
		}
	}
	if len(hashes) != 1 || !isHash(hashes[0]) {
		return ""
	}
	return hashes[0]
}

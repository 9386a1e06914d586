package feed

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Refused is a failure to connect that lasts until somebody does something about it.
type Refused struct{ Reason string }

func (r *Refused) Error() string { return r.Reason }

const howToInstall = "Put the turnfold binary for its system in ~/.local/bin or /usr/local/bin there. " +
	"It is one file: take it from a release, " +
	"or copy this machine's if the two systems are alike"

// notFound is how shells and container runtimes say that there is no such program.
var notFound = regexp.MustCompile(`(?i)turnfold.*(not found|no such file|not recognized)|not found.*turnfold`)

// explain says why the command ended, from its exit status and its last words.
func (m Machine) explain(status int, said string, greeted bool) error {
	const commandNotFound = 127
	lines := strings.Split(strings.TrimSpace(said), "\n")
	last := strings.TrimSuffix(plain(lines[len(lines)-1]), ".")
	refuse := func(format string, values ...any) error { return &Refused{fmt.Sprintf(format, values...)} }
	switch {
	case greeted:
		return errors.New(strings.TrimSuffix("the connection was lost: "+last, ": "))
	case strings.Contains(said, "unknown flag: --protocol"):
		return refuse("turnfold there is too old to feed this one. %s", howToInstall)
	case strings.Contains(said, "'sh' is not recognized"):
		return refuse("it has no sh, as on Windows; add it with --program turnfold")
	case status == commandNotFound || notFound.MatchString(said):
		return refuse("turnfold is not installed there. %s. If it is in another place, add the machine with --program PATH", howToInstall)
	case strings.Contains(said, "Host key verification failed"):
		return refuse("ssh does not trust its host key; run `%s` once, to see why or to accept it", m)
	case m.Host != "" && strings.Contains(last, "Permission denied ("):
		return refuse("%s. `%s` must work without asking for anything, so use ssh-copy-id and ssh-agent, or keep a ControlMaster open", last, m)
	}
	return errors.New(cmp.Or(last, fmt.Sprintf("`%s` ended with status %d, and did not start turnfold", m, status)))
}

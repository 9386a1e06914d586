package feed

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"turnfold/store/archive"
)

// Machine is how to reach another machine: by ssh to Host, or through the command Via.
type Machine struct {
	Name archive.Machine
	Host string `json:",omitzero"`
	// SSH replaces the word ssh.
	SSH []string `json:",omitzero"`
	Via []string `json:",omitzero"`
	// Program is turnfold's path there, if it is not in a usual place.
	Program string `json:",omitzero"`
}

// A host can be no option, and holds nothing that a shell would act on if ssh's configuration hands it to one.
var hostPattern = regexp.MustCompile(
	`^(?:ssh://)?(?:\w[\w.@+-]*@)?(\w[\w.-]*|\[[\da-fA-F:]+\]|[\da-fA-F]*:[\da-fA-F]*:[\da-fA-F:]*)(:\d+)?$`)

// ParseHost checks a destination for ssh. It returns that as ssh takes it, and a name for the machine, which may not be Valid.
func ParseHost(given string) (host string, name archive.Machine, err error) {
	found := hostPattern.FindStringSubmatch(given)
	if found == nil {
		return "", "", fmt.Errorf("%q is neither a folder nor a host such as devbox, ann@devbox or devbox:2222", given)
	}
	host = given
	if found[2] != "" || strings.HasPrefix(found[1], "[") {
		host = "ssh://" + strings.TrimPrefix(given, "ssh://")
	}
	if _, err := netip.ParseAddr(found[1]); err != nil {
		found[1], _, _ = strings.Cut(found[1], ".")
	}
	return host, archive.Machine(found[1]), nil
}

// sshOptions keep a connection that nobody watches from asking questions,
// opening ports or lending keys, whatever the user's configuration says.
var sshOptions = []string{
	"-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=15", "-o", "ClearAllForwardings=yes", "-o", "ForwardAgent=no", "-o", "ForwardX11=no",
	"-o", "PermitLocalCommand=no", "-o", "RemoteCommand=none", "-o", "ControlMaster=no",
}

// usualPlaces are where turnfold gets installed, and a shell that only runs a command does not look.
const usualPlaces = `$HOME/.local/bin:$HOME/go/bin:$HOME/bin:/usr/local/bin:/opt/homebrew/bin`

func (m Machine) ssh() []string {
	if len(m.SSH) == 0 {
		return []string{"ssh"}
	}
	return m.SSH
}

// command starts the feed. The flag makes a release with no feed fail, where it would take "feed" for a folder to serve.
func (m Machine) command() []string {
	feed := []string{cmp.Or(m.Program, "turnfold"), "feed", "--protocol", strconv.Itoa(Protocol)}
	if len(m.Via) > 0 {
		return slices.Concat(m.Via, feed)
	}
	line := strings.Join(feed, " ")
	if m.Program == "" {
		line = `sh -c 'PATH="$PATH:` + usualPlaces + `"; exec ` + line + `'`
	}
	return slices.Concat(m.ssh(), sshOptions, []string{"--", m.Host, line})
}

// Login is the command that runs a line of shell, given as its last word, in a terminal there.
func (m Machine) Login() []string {
	if len(m.Via) == 0 {
		return slices.Concat(m.ssh(), []string{"-t", m.Host})
	}
	words := slices.Clone(m.Via)
	// That is how docker, podman and kubectl are asked for a terminal.
	if at := slices.Index(words, "-i"); at > 0 && slices.Contains(words[:at], "exec") {
		words[at] = "-it"
	}
	return append(words, "sh", "-c")
}

// String is how the machine is reached.
func (m Machine) String() string {
	if len(m.Via) > 0 {
		return strings.Join(m.Via, " ")
	}
	return strings.Join(m.ssh(), " ") + " " + m.Host
}

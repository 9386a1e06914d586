package formats

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// ErrNoTurns is a sign that an agent has changed how it writes its messages.
var ErrNoTurns = errors.New("it holds messages in a form that this turnfold does not read")

// The JSON strings by which formats say who speaks.
var (
	userRoles  = []string{`"user"`, `"human"`, `"user.message"`}
	agentRoles = []string{`"assistant"`, `"assistant.message"`, `"gemini"`, `"agent"`}
)

// dialogue notices a file in which both sides speak, and from which its reader gets nothing.
type dialogue struct {
	User, Agent, Prose bool
	// Understood says that the reader has found something said or done.
	Understood bool
}

func (d *dialogue) look(content []byte, out *reader.Out) {
	if d.Understood || out.Understood {
		return
	}
	holds := func(role string) bool { return bytes.Contains(content, []byte(role)) }
	d.User = d.User || slices.ContainsFunc(userRoles, holds)
	d.Agent = d.Agent || slices.ContainsFunc(agentRoles, holds)
	d.Prose = d.Prose || (d.User || d.Agent) && holdsProse(content)
}

var severalWords = regexp.MustCompile(`"(\w+)": ?"[^" ]+ [^" ]`)

// holdsProse tells a chat that was misread from one whose messages are all blank, as exports have.
func holdsProse(content []byte) bool {
	titles := []string{"name", "title", "summary"}
	return slices.ContainsFunc(severalWords.FindAllSubmatch(content, len(titles)+1), func(member [][]byte) bool {
		return !slices.Contains(titles, string(member[1]))
	})
}

func (d *dialogue) check(out *reader.Out) error {
	// A subagent's file can start with its parent's history, which is left out on purpose.
	d.Understood = d.Understood || out.Understood || out.Last != nil && out.Last.Surface == replay.Subagent
	if d.User && d.Agent && d.Prose && !d.Understood {
		return ErrNoTurns
	}
	return nil
}

// sampled is how much of a document is looked at for a dialogue, if nothing comes of reading it.
const sampled = 64 << 10

// samplingReader keeps the start of what is read through it, until something has been understood.
type samplingReader struct {
	io.Reader
	out   *reader.Out
	start []byte
}

func (r *samplingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if !r.out.Understood {
		r.start = append(r.start, p[:min(n, sampled-len(r.start))]...)
	}
	return n, err
}

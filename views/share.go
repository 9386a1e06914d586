package views

import "strings"

// ShareChoices are the fields of the share form.
type ShareChoices struct {
	Content, Turns, Hide, Expires, Server string
	Follow                                bool
}

// ShareForm is the owner's choices for a link, with what they give.
type ShareForm struct {
	Entry
	ShareChoices
	// Update is the id of the link to update, or "" for a new one.
	Update string
	// Servers lists the team servers that have been used before.
	Servers []string
	// Preview is the draft's id, or "" if there is a Problem.
	Preview, Problem string
	// Warning says why confirming shared nothing.
	Warning              string
	SharedTurns, Secrets int
	Findings             []Finding
	LocalOnly            bool
}

// Finding is a secret that was hidden.
type Finding struct {
	Rule, Hint string
	Count      int
}

// SecretsHidden words how many secrets redaction found.
func SecretsHidden(secrets int) string {
	if secrets == 0 {
		return "no secret found"
	}
	return Count(secrets, "secret") + " hidden"
}

// Places words where a finding was hidden. A word to hide that is nowhere may be mistyped.
func Places(count int) string {
	if count == 0 {
		return "not found, or hidden already"
	}
	return "in " + Count(count, "place")
}

// ContentNames says what each content level holds.
var ContentNames = map[string]string{
	"messages": "prompts and the agent's messages",
	"work":     "messages, tool calls and diffs, without tool output",
	"all":      "everything: also tool output, thinking, images and subagents",
}

var lifetimes = []Link{{"1 hour", "1h"}, {"1 day", "1d"}, {"7 days", "7d"}, {"30 days", "30d"}, {"1 year", "365d"}, {"Never", "never"}}

// TurnRange words a range of turns, or is "" for all of them.
func TurnRange(turns string) string {
	if first, open := strings.CutSuffix(turns, "-"); open {
		return "turns from " + first + " on"
	}
	return when(turns != "", "turn"+when(strings.Contains(turns, "-"), "s")+" "+strings.ReplaceAll(turns, "-", "–"))
}

// Expiry words when a link stops working.
func (c Clock) Expiry(expires int64) string {
	switch {
	case expires == 0:
		return "never expires"
	case expires <= c.UnixMilli():
		return "expired " + c.at(expires).Format("Jan 2 2006, 15:04 MST")
	}
	return "expires " + c.at(expires).Format("Jan 2 2006, 15:04 MST")
}

// ShareNote tells a reader what a link holds.
func ShareNote(content, turns string, follows bool, expires int64, clock Clock) string {
	return dotted("Read-only "+when(follows, "link that follows the session")+when(!follows, "snapshot"), TurnRange(turns), ContentNames[content], when(expires != 0, clock.Expiry(expires)))
}

// Links is the page that manages shares.
type Links struct {
	Links      []SharedLink
	Publishers []Publisher
	// NewToken is a publisher's token that was just made, for Server.
	NewToken, Server string
}

// SharedLink is one link. Views is negative if it is unknown.
type SharedLink struct {
	ID, Token, URL, Title, SessionID, Publisher string
	Content, Turns                              string
	Created, Updated, Expires                   int64
	Views                                       int
	Follow, Uploaded, Expired, New, LocalOnly   bool
}

// Publisher is someone who may upload to this server.
type Publisher struct {
	Name    string
	Created int64
	Links   int
}

package views

import (
	"context"
	"slices"
	"strings"
)

// ShareChoices are the fields of the share form.
type ShareChoices struct {
	Content, Turns, Expires string
	// To is the kind of destination. Bucket and Server are the addresses that two of the kinds take.
	To, Bucket, Server string
	From, Note         string
	// Outputs names, on a line each, the calls whose output is added.
	Outputs string
	// Hide has a word on each line, and Show the IDs of harmless findings, with spaces between.
	Hide, Show       string
	Follow, Doubtful bool
	Public, Password bool
	// Format is that of a file to download, or "" for a link.
	Format string
}

// ShareForm is the owner's choices for a link or an export, with what they give.
type ShareForm struct {
	Entry
	ShareChoices
	// FormID finds the choices again after a reload.
	FormID string
	// Update is the id of the link to update, or "" for a new one.
	Update string
	// Servers lists the team servers that have been used before, and Standing the words that are always hidden.
	Servers, Standing []string
	// Preview is the draft's id, or "" if there is a Problem.
	Preview, Problem string
	// Warning says why confirming shared nothing.
	Warning string
	Review  Review
	// PrivatePage and FindingsPage say which part of a long list is shown.
	PrivatePage, FindingsPage int
	// LocalOnly says that the link would work only on this machine.
	LocalOnly bool
	Network   Network
	// MembersOnly says that the link would be for a team, and OffersPublic that it need not be.
	MembersOnly, OffersPublic bool
	// OffersDoubtful says that some of the chosen turns may have been rewound.
	OffersDoubtful bool
	// Remember asks for the destination and the name to be those of later links.
	Remember bool
	// Ends is when a link signed with temporary credentials would end at the latest, or 0.
	Ends int64
	// Links counts the session's working links, and Twin is the id of one that is just what this form would make.
	Links int
	Twin  string
	// OpenTurn and OpenStep say where the preview opens.
	OpenTurn, OpenStep string
}

// CanFollow says whether the destination can keep up with a session.
func (c ShareChoices) CanFollow() bool { return c.To != "gist" && c.To != "bucket" }

// OffersLifetime says whether the destination can make a link last that long.
func (c ShareChoices) OffersLifetime(value string) bool {
	return c.To != "bucket" || slices.ContainsFunc(lifetimesFor(c.To), func(l lifetime) bool { return l.value == value })
}

func (form ShareForm) previewURL(ctx context.Context) string {
	return URL(ctx, "/previews/"+form.Preview, "turn", form.OpenTurn, "step", form.OpenStep)
}

// Verb names what the form does.
func (form ShareForm) Verb() string {
	switch {
	case form.Format != "":
		return "Export"
	case form.Update != "":
		return "Update the link to"
	}
	return "Share"
}

func (form ShareForm) confirmText() string {
	switch {
	case form.Format != "":
		return "Download"
	case form.Update != "":
		return "Update the link"
	case form.Twin != "":
		return "Go to that link"
	}
	return "Create link"
}

func (form ShareForm) address(ctx context.Context, part string) string {
	return URL(ctx, "/sessions/"+form.ID+"/share"+part, "form", form.FormID, "update", form.Update)
}

// ContentNames says what each content level holds.
var ContentNames = map[string]string{
	"messages": "prompts and the agent's messages",
	"work":     "messages, tool calls and diffs, without tool output",
	"all":      "everything: also tool output, thinking, images and subagents",
}

// TurnRange words a range of turns, or is "" for all of them.
func TurnRange(turns string) string {
	listed := strings.NewReplacer("-", "–", ",", ", ")
	if first, open := strings.CutSuffix(turns, "-"); open {
		before, last := first[:strings.LastIndex(first, ",")+1], first[strings.LastIndex(first, ",")+1:]
		return "turns " + listed.Replace(before) + when(before != "", "and ") + "from " + last + " on"
	}
	return when(turns != "", "turn"+when(strings.ContainsAny(turns, "-,"), "s")+" "+listed.Replace(turns))
}

// Expiry words when a link stops working.
func (c Clock) Expiry(expires int64) string {
	switch {
	case expires == 0:
		return "never expires"
	case expires <= c.UnixMilli():
		return "expired " + c.zoned(expires)
	}
	return "expires " + c.zoned(expires)
}

func (c Clock) zoned(millis int64) string { return c.at(millis).Format("Jan 2 2006, 15:04 MST") }

// ShareNote tells a reader what a link holds.
func ShareNote(content, turns string, follows bool) string {
	kind := when(follows, "link that follows the session") + when(!follows, "snapshot")
	return dotted("Read-only "+kind, TurnRange(turns), ContentNames[content])
}

package views

import (
	"context"
	"strings"

	"turnfold/replay"
)

// Frame is what surrounds a page.
type Frame struct {
	Title string
	Clock Clock
	// Guest says that the reader holds a link, and sees nothing of the owner's.
	Guest bool
	// ChatPreview is what a chat app may show of a link, with its Title. With none, it gets neither.
	ChatPreview string
	// SignedOut says that the page is the owner's, and was asked for without the cookie.
	SignedOut bool
	// Team is set on the pages of a team's library. TeamURL leads there from a page outside it.
	Team    *TeamSide
	TeamURL string
	// Section is the link in the navigation that leads here.
	Section string
	// Cursor is the state of the store that the page was drawn from.
	Cursor   string
	Progress Progress
	// Recent is the sidebar's sessions, and Current the one that is open.
	Recent  []Entry
	Current string
	// Needing counts the sessions that need their user.
	Needing int
	// Shortcuts takes the place of Recent beside the list.
	Shortcuts *Shortcuts
	// Outside leads from the demo to the server that started it.
	Outside string
	// Newer and Older are the ids of the sessions beside it in the list.
	Newer, Older string
	// ListQuery is what Recent is filtered by.
	ListQuery string

	// opensMidway holds the first paint back until the script has scrolled, so that no other place shows first.
	opensMidway bool
	// wholeWindow hides the sidebar. With html:has() in its place, Chromium would restyle every page at each update.
	wholeWindow bool
}

// Progress is how far indexing has got.
type Progress struct {
	// Reading says that sessions are still to come, and Lengthy that there is work enough to show.
	Reading, Lengthy bool
	Read, Files      int
	Failure          string
}

// Entry is a stored session.
type Entry struct {
	*replay.Session
	ID                string
	Cost              replay.Cost
	Archived, Starred bool
	Shared, Unread    bool
	// Needs is empty once it has been dismissed.
	Needs replay.Need
	// Machine is the other machine that it is on, or "".
	Machine string
	// Author is who shared it, in a team's library.
	Author string
}

type rootKey struct{}

// root is what addresses start with.
type root struct {
	path      string
	inLibrary bool
}

func rootOf(ctx context.Context) root {
	found, _ := ctx.Value(rootKey{}).(root)
	return found
}

// WithRoot makes links start with the path that a proxy serves turnfold under.
func WithRoot(ctx context.Context, path string) context.Context {
	return context.WithValue(ctx, rootKey{}, root{path: path})
}

// InLibrary makes the addresses of the list, search and sessions those of a team's library and its links.
func InLibrary(ctx context.Context) context.Context {
	return context.WithValue(ctx, rootKey{}, root{rootOf(ctx).path, true})
}

// URL is the address of one of this server's paths, with pairs of query names and values.
func URL(ctx context.Context, path string, pairs ...string) string {
	root := rootOf(ctx)
	if root.inLibrary && !strings.HasPrefix(path, "/static/") {
		path = "/team" + path
	}
	return withQuery(root.path+path, pairs...)
}

// SessionURL is the address of a session's page. An id needs no escaping.
func SessionURL(ctx context.Context, id string) string {
	if root := rootOf(ctx); root.inLibrary {
		return root.path + "/s/" + id
	}
	return URL(ctx, "/sessions/"+id)
}

// author is short, since a row has little room, and the side column has the whole address.
func (e Entry) author() string {
	name, _, _ := strings.Cut(e.Author, "@")
	return name
}

func (e Entry) marks() string {
	return dotted(when(e.Machine != "", "on "+e.Machine), when(e.Surface != replay.Main, strings.ToLower(surfaceName(e.Surface))),
		when(e.Shared, "shared"), when(e.Archived, "archived"))
}

// state is "" for an export that was frozen mid-turn, which is not running now.
func (e Entry) state(clock Clock) replay.State {
	if state := e.State(clock.Time); e.FrozenAt == 0 || state != replay.Running {
		return state
	}
	return ""
}

func surfaceName(surface replay.Surface) string {
	switch surface {
	case replay.Quick:
		return "Side question"
	case replay.Config:
		return "Settings chat"
	default:
		return "Subagent"
	}
}

// SessionPage is a session's header and what goes with it.
type SessionPage struct {
	Entry
	Renderer *Renderer
	Guest    bool
	Parent   *Link
	// Tab is "", "summary", "files" or "subagents".
	Tab       string
	Subagents int
	// SubagentsEdited gives Files changed to a session that edited nothing itself.
	SubagentsEdited bool
	// Resume and Restore are shell commands, or "". NoRestore says why an archived session has no Restore.
	Resume, Restore, NoRestore string
	// Restored says that its files have just been written back.
	Restored bool
	// Versions lists its earlier versions. VersionOf is the session's URL if this is one of them.
	Versions  []Version
	VersionOf string
	// Unfinished says that the file ends in half a line.
	Unfinished bool
	Revision   int64
	// Edition changes when any step may have.
	Edition int64
	// Follows says that the page should watch for changes.
	Follows bool
	// Missing says what the address asked for that the session does not have.
	Missing string
	// AtEnd says that the page opens on its last turn.
	AtEnd   bool
	Outline Outline
	// Library is the address of the team's, if only its members can read this link. Author is then who published it.
	Library, Author string
	// Note is a word about a share: what it holds. Expires is until when, or 0.
	Note    string
	Expires int64
	// Markdown is the address of a link as Markdown, or "".
	Markdown string
}

// Link is a place to go.
type Link struct{ Text, URL string }

// Outline is a stretch of a session's table of contents.
type Outline struct {
	Items []OutlineItem
	// From and Until are the positions that it covers.
	From, Until    int
	Earlier, Later bool
}

// OutlineItem is one turn of an Outline.
type OutlineItem struct {
	N, Number int
	ID, Label string
	Opener    replay.OpenerKind
	State     replay.State
}

func (item OutlineItem) text() string {
	label := item.Label[:replay.RuneStart(item.Label, 80)]
	switch {
	case item.State == replay.Local:
		return label
	case item.Opener == replay.ByTask:
		label = "Task: " + label
	case label == "":
		label = "…"
	}
	return itoa(item.Number) + " · " + label
}

func lineList(lines []int, total int) string {
	numbers := make([]string, len(lines))
	for i, line := range lines {
		numbers[i] = itoa(line)
	}
	return strings.Join(numbers, ", ") + when(total > len(lines), ", …")
}

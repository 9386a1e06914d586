package store

import (
	"database/sql"
	"errors"
	"strconv"
	"time"

	"turnfold/replay"
)

// Link is a share. Its times are in Unix milliseconds.
type Link struct {
	ID    int64
	Token string
	// SessionID is the owner's session that it was made from. An upload has a Publisher instead.
	SessionID string
	Publisher int64
	// Server is the team server that holds the snapshot, and URL the link there. Both are empty for a link of ours.
	Server, URL           string
	Title, Content, Turns string
	Follow                bool
	Created, Updated      int64
	// Expires is 0 for never.
	Expires int64
	Views   int
	// Revision is the session's when the snapshot was made, and WasLive whether it was live then.
	Revision int64
	WasLive  bool
}

// Expired says whether the link has stopped working by now.
func (l *Link) Expired(now time.Time) bool { return l.Expires != 0 && l.Expires <= now.UnixMilli() }

func (l *Link) path() string { return "share/" + strconv.FormatInt(l.ID, 10) }

func (v *View) links(where string, values ...any) ([]Link, error) {
	return collect(v.transaction, `SELECT id, token, session_id, publisher, server, url, title, content, turns, follow,
		created, updated, expires, views, revision, was_live FROM links `+where, values, func(rows *sql.Rows, l *Link) error {
		return rows.Scan(&l.ID, &l.Token, &l.SessionID, &l.Publisher, &l.Server, &l.URL, &l.Title, &l.Content, &l.Turns, &l.Follow,
			&l.Created, &l.Updated, &l.Expires, &l.Views, &l.Revision, &l.WasLive)
	})
}

// Links lists every link, newest first.
func (v *View) Links() ([]Link, error) { return v.links(`ORDER BY id DESC`) }

// Following lists the links that follow one of the owner's sessions.
func (v *View) Following() ([]Link, error) { return v.links(`WHERE follow AND session_id > ''`) }

// SharedSessions lists the ids of the sessions that have a working link.
func (v *View) SharedSessions(now time.Time) ([]string, error) {
	return collect(v.transaction, `SELECT DISTINCT session_id FROM links WHERE session_id > '' AND (expires = 0 OR expires > ?)`,
		args(now.UnixMilli()), scanOne[string])
}

// Link returns the link with this token, expired or not.
func (v *View) Link(token string) (Link, error) {
	found, err := v.links(`WHERE token = ?`, token)
	if err != nil || len(found) == 0 {
		return Link{}, errors.Join(err, ErrNotFound)
	}
	return found[0], nil
}

// Snapshot returns the session that a link serves.
func (v *View) Snapshot(link Link) (*Session, error) {
	return v.session(`WHERE path = ? AND parent_id IS NULL`, link.path())
}

// SaveLink adds a link if its ID is 0, and otherwise updates it. It returns
// ErrNotFound if the link has been revoked meanwhile.
func (b *Batch) SaveLink(l *Link) error {
	values := args(l.Title, l.Content, l.Turns, l.Follow, l.Updated, l.Expires, l.Revision, l.WasLive, l.Token)
	if l.ID != 0 {
		return b.get(`UPDATE links SET (title, content, turns, follow, updated, expires, revision, was_live) = (?, ?, ?, ?, ?, ?, ?, ?)
			WHERE token = ? RETURNING id`, values, &l.ID)
	}
	return b.get(`INSERT INTO links (title, content, turns, follow, updated, expires, revision, was_live, token, session_id, publisher, server, url, created)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`, append(values, l.SessionID, l.Publisher, l.Server, l.URL, l.Created), &l.ID)
}

// SaveSnapshot replaces what a link serves. It changes the heads in snapshot.
func (b *Batch) SaveSnapshot(link *Link, snapshot *replay.Transcript) error {
	// An upload could otherwise name another link's session as its parent, and appear in it.
	snapshot.Parent = ""
	for _, subagent := range snapshot.Subagents {
		subagent.Agent, subagent.Parent, subagent.Subagents = snapshot.Agent, snapshot.ID, nil
	}
	if err := b.DeletePath(link.path()); err != nil {
		return err
	}
	return b.File(FileWriter{Path: link.path(), Modified: link.Updated}).Put(snapshot)
}

// DeleteLink deletes a link and its snapshot.
func (b *Batch) DeleteLink(link Link) error {
	if err := b.DeletePath(link.path()); err != nil {
		return err
	}
	return b.exec(`DELETE FROM links WHERE id = ?`, link.ID)
}

// AddViews counts more readings of a link.
func (b *Batch) AddViews(token string, views int) error {
	return b.exec(`UPDATE links SET views = views + ? WHERE token = ?`, views, token)
}

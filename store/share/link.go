package share

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"turnfold/replay"
	"turnfold/store/db"
)

// Link is a share. Its times are in Unix milliseconds.
type Link struct {
	ID    int64
	Token string
	// SessionID is the owner's session that it was made from. An upload has an Uploader instead.
	SessionID string
	Uploader
	Readers
	// To holds the snapshot. Unless that is this machine, URL is the link there, and Locator what its host needs to find it.
	To                    Destination
	URL, Locator          string
	Title, Content, Turns string
	Follow                bool
	Created, Updated      int64
	// Expires is 0 for never.
	Expires int64
	// Views is negative if it is unknown.
	Views int
	// Revision is the session's when the snapshot was made, and WasLive whether it was live then.
	Revision int64
	WasLive  bool
	// Edition goes up with each snapshot.
	Edition int64
	// Paused says that it came from a backup, and waits for the owner to resume it.
	// A team server goes on serving its link, which is Held instead: it does not follow until the owner updates it.
	Paused, Held bool
	// Revoking says that the owner has revoked it, and its destination has yet to agree.
	Revoking bool
	// Deleted says that it has expired, and that its file has been deleted for that.
	Deleted bool
	// Trouble says why it is not following its session, or what its destination answered.
	Trouble string
	// A list also says whether the destination no longer has it, turns its readers away, or could not be asked.
	Gone, Refused, Unreached bool
}

// Expired says whether the link has stopped working by now.
func (l *Link) Expired(now time.Time) bool { return l.Expires != 0 && l.Expires <= now.UnixMilli() }

// Notice says what the owner should know about the link, or is "".
func (l *Link) Notice() string {
	switch {
	case l.Revoking:
		return strings.TrimSuffix("not revoked yet, so it may still work. "+revokeLater+": "+l.Trouble, ": ")
	case l.Held && !l.Gone:
		return strings.TrimSuffix(heldReason+"; "+l.Trouble, "; ")
	}
	return l.Trouble
}

// dueForDeleting says whether the link has expired, and its file is still there.
func (l *Link) dueForDeleting(now time.Time) bool {
	return l.To.HoldsFile() && l.Expired(now) && !l.Deleted
}

// follows says whether the link takes its session's changes with no preview.
func (l *Link) follows(now time.Time) bool {
	return l.Follow && l.SessionID != "" && !l.Paused && !l.Held && !l.Expired(now)
}

func (s *Store) selectLinks(tx *db.Tx, where string, args ...any) ([]Link, error) {
	return db.Collect(tx, `SELECT id, token, session_id, publisher, server, url, title, content, turns, follow,
		created, updated, expires, views, revision, was_live, edition, trouble, revoking, locator, deleted,
		author, members_only, password_hash,
		id IN paused AND server = '', id IN paused AND server > '' FROM links `+where, args, func(rows *sql.Rows, l *Link) error {
		err := rows.Scan(&l.ID, &l.Token, &l.SessionID, &l.Publisher, &l.To, &l.URL, &l.Title, &l.Content, &l.Turns, &l.Follow,
			&l.Created, &l.Updated, &l.Expires, &l.Views, &l.Revision, &l.WasLive, &l.Edition, &l.Trouble, &l.Revoking,
			&l.Locator, &l.Deleted, &l.Author, &l.MembersOnly, &l.PasswordHash, &l.Paused, &l.Held)
		l.Revoking = l.Revoking || l.To != Here && mayExist(markPath(s.path, revokedMark, l.Token))
		l.Follow = l.Follow && !l.Revoking
		return err
	})
}

func (s *Store) linkWith(tx *db.Tx, token string) (Link, error) {
	found, err := s.selectLinks(tx, `WHERE token = ?`, token)
	if len(found) == 0 || s.isMarked(found[0]) {
		return Link{}, cmp.Or(err, db.ErrNotFound)
	}
	return found[0], err
}

func (s *Store) links(ctx context.Context, where string, args ...any) ([]Link, error) {
	links, err := db.Get(ctx, s.db, func(tx *db.Tx) ([]Link, error) { return s.selectLinks(tx, where, args...) })
	return slices.DeleteFunc(links, s.isMarked), err
}

// Links lists every link, newest first.
func (s *Store) Links(ctx context.Context) ([]Link, error) { return s.links(ctx, `ORDER BY id DESC`) }

// SharedSessions lists the ids of the sessions that have a working link.
func (s *Store) SharedSessions(ctx context.Context, now time.Time) ([]string, error) {
	const query = `SELECT DISTINCT session_id FROM links WHERE session_id > '' AND (expires = 0 OR expires > ?)`
	return db.Get(ctx, s.db, func(tx *db.Tx) ([]string, error) {
		return db.Collect(tx, query, db.Args(now.UnixMilli()), db.ScanOne[string])
	})
}

// CountWorking counts a session's links that have neither expired nor been revoked.
func (s *Store) CountWorking(ctx context.Context, sessionID string, now time.Time) (int, error) {
	links, err := s.links(ctx, `WHERE session_id = ?`, sessionID)
	return len(slices.DeleteFunc(links, func(link Link) bool { return link.Expired(now) || link.Revoking })), err
}

// save adds a link if its ID is 0, and otherwise gives it a new snapshot and keeps its expiry.
// It returns db.ErrNotFound if the link has been revoked meanwhile. A link that is kept elsewhere has no snapshot here.
func (s *Store) save(ctx context.Context, l *Link, snapshot *replay.Played, quota Quota) error {
	var members []packedSession
	if l.To == Here {
		members = packSnapshot(snapshot)
	}
	replaces, size := l.ID != 0, sizeOf(members)
	err := s.db.Write(ctx, func(tx *db.Tx) error {
		if err := quota.check(tx, l, size); err != nil {
			return err
		}
		if err := saveLink(tx, l, size); err != nil {
			return err
		}
		return saveSnapshot(tx, l.ID, members)
	})
	if err != nil || !replaces {
		return err
	}
	return s.db.Scrub(ctx)
}

func saveLink(tx *db.Tx, l *Link, size int64) error {
	changing := db.Row{
		{"title", l.Title}, {"content", l.Content}, {"turns", l.Turns}, {"follow", l.Follow}, {"updated", l.Updated},
		{"revision", l.Revision}, {"was_live", l.WasLive}, {"url", l.URL}, {"locator", l.Locator}, {"bytes", size},
	}
	if l.ID != 0 {
		update := `UPDATE links SET (` + changing.Names() + `) = (` + changing.Marks() + `), edition = edition + 1, trouble = ''
			WHERE token = ? RETURNING id, expires, edition`
		return tx.Get(update, append(db.Values(changing), l.Token), &l.ID, &l.Expires, &l.Edition)
	}
	row := slices.Concat(changing, db.Row{
		{"token", l.Token}, {"expires", l.Expires}, {"session_id", l.SessionID}, {"server", string(l.To)}, {"created", l.Created},
		{"publisher", l.Publisher}, {"author", l.Author}, {"members_only", l.MembersOnly}, {"password_hash", l.PasswordHash},
	})
	insert := `INSERT INTO links (` + row.Names() + `) VALUES (` + row.Marks() + `) RETURNING id, edition`
	return tx.Get(insert, db.Values(row), &l.ID, &l.Edition)
}

// change sets some of a link's columns, and so undoes no other change.
func (s *Store) change(ctx context.Context, token, assignments string, args ...any) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		return tx.Get(`UPDATE links SET `+assignments+` WHERE token = ? RETURNING id`, append(args, token), new(int64))
	})
}

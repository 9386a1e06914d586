package share

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"turnfold/store/db"
	"turnfold/store/share/signin"
)

// Teammate is a member of the team that a server signs in.
type Teammate struct {
	ID int64
	signin.Identity
	// SignedIn is when they last did, or 0. Links and Bytes are what they have published. Only a list has these.
	SignedIn, Bytes int64
	Links           int
	Removed         bool
}

// Teammates lists those who have signed in or been removed, by login.
func (s *Store) Teammates(ctx context.Context) ([]Teammate, error) {
	const query = `SELECT members.id, login, name, signed_in, removed, count(links.id), coalesce(sum(bytes), 0)
		FROM members LEFT JOIN links ON publisher = 0 AND author = members.id GROUP BY members.id ORDER BY login, members.id`
	return db.Get(ctx, s.db, func(tx *db.Tx) ([]Teammate, error) {
		return db.Collect(tx, query, nil, func(rows *sql.Rows, t *Teammate) error {
			return rows.Scan(&t.ID, &t.Login, &t.Name, &t.SignedIn, &t.Removed, &t.Links, &t.Bytes)
		})
	})
}

// SignIn records a sign-in, and returns the browser's token. Someone who was removed is known by their subject or their login.
func (s *Store) SignIn(ctx context.Context, who signin.Identity, now time.Time) (token string, err error) {
	err = s.db.Write(ctx, func(tx *db.Tx) error {
		const barred = `SELECT EXISTS (SELECT 1 FROM members WHERE removed AND (login = ? OR issuer = ? AND subject = ?))`
		if removed, err := db.First(tx, barred, db.Args(who.Login, who.Issuer, who.Subject), db.ScanOne[bool]); err != nil {
			return err
		} else if removed {
			return db.Refuse("you signed in as %s, who has been removed from this team", who.Login)
		}
		const save = `INSERT INTO members (issuer, subject, login, name, domain, groups, signed_in) VALUES (?, ?, ?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET (login, name, domain, groups, signed_in) =
				(excluded.login, excluded.name, excluded.domain, excluded.groups, excluded.signed_in) RETURNING id`
		values := db.Args(who.Issuer, who.Subject, who.Login, who.Name, who.Domain, strings.Join(who.Groups, "\n"), now.UnixMilli())
		id, err := db.First(tx, save, values, db.ScanOne[int64])
		if err != nil {
			return err
		}
		token, err = issueToken(tx, id, InBrowser, now)
		return err
	})
	return token, err
}

// EndTokensOf ends the tokens of someone whom the provider no longer vouches for.
func (s *Store) EndTokensOf(ctx context.Context, who signin.Identity) error {
	const query = `DELETE FROM member_tokens WHERE member IN (SELECT id FROM members WHERE issuer = ? AND subject = ?)`
	return s.db.Exec(ctx, query, who.Issuer, who.Subject)
}

// RemoveTeammate ends someone's tokens and bars them from signing in. It says whether they ever had.
func (s *Store) RemoveTeammate(ctx context.Context, login string) (known bool, err error) {
	if login = signin.ParseLogin(login); login == "" {
		return false, db.Refuse("name the member by their e-mail address")
	}
	err = s.db.Write(ctx, func(tx *db.Tx) error {
		err := tx.Get(`UPDATE members SET removed = 1 WHERE login = ? RETURNING subject IS NOT NULL`, db.Args(login), &known)
		if errors.Is(err, db.ErrNotFound) {
			return tx.Exec(`INSERT INTO members (issuer, login, name, domain, groups, signed_in, removed)
				VALUES ('', ?, '', '', '', 0, 1)`, login)
		} else if err != nil {
			return err
		}
		return tx.Exec(`DELETE FROM member_tokens WHERE member IN (SELECT id FROM members WHERE removed)`)
	})
	return known, err
}

// RestoreTeammate lets someone who was removed sign in again, and so have their links back.
func (s *Store) RestoreTeammate(ctx context.Context, login string) error {
	login = signin.ParseLogin(login)
	return s.db.Write(ctx, func(tx *db.Tx) error {
		err := tx.Get(`UPDATE members SET removed = 0 WHERE removed AND login = ? RETURNING id`, db.Args(login), new(int64))
		if errors.Is(err, db.ErrNotFound) {
			return db.Refuse("%q is not among the removed members", login)
		} else if err != nil {
			return err
		}
		return tx.Exec(`DELETE FROM members WHERE subject IS NULL AND NOT removed`)
	})
}

// RevokeLinksOf ends every link that a member has published, and counts them.
func (s *Store) RevokeLinksOf(ctx context.Context, login string) (int, error) {
	links, err := s.links(ctx, `WHERE publisher = 0 AND author IN (SELECT id FROM members WHERE login = ?)`, signin.ParseLogin(login))
	for _, link := range links {
		err = errors.Join(err, s.Drop(ctx, link))
	}
	return len(links), err
}

package share

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"strings"
	"time"

	"turnfold/store/db"
)

// TokenUse is where a member's token is kept. Each works only there.
type TokenUse bool

// The uses of a member's token.
const (
	InBrowser   TokenUse = true
	ToPublish   TokenUse = false
	tokenPrefix          = "tfp_"
)

// turnfold hears from the provider only at a sign-in, so these bound the access of someone who has left.
const (
	// BrowserSession counts from the sign-in that made the cookie.
	BrowserSession = 24 * time.Hour
	// publishingSession counts from the member's last sign-in, in any browser.
	publishingSession = 30 * 24 * time.Hour
	// mostTokens is how many of each use a member keeps. A further one ends the oldest.
	mostTokens = 50
)

func newToken() string { return tokenPrefix + strings.ToLower(rand.Text()) }

func hashOf(token string) []byte {
	hash := sha256.Sum256([]byte(token))
	return hash[:]
}

func issueToken(tx *db.Tx, member int64, use TokenUse, now time.Time) (string, error) {
	const oldest = `DELETE FROM member_tokens WHERE hash IN
		(SELECT hash FROM member_tokens WHERE member = ? AND browser = ? ORDER BY created DESC LIMIT -1 OFFSET ?)`
	if err := tx.Exec(oldest, member, bool(use), mostTokens-1); err != nil {
		return "", err
	}
	token := newToken()
	const add = `INSERT INTO member_tokens SELECT ?, id, ?, ? FROM members WHERE id = ? AND NOT removed RETURNING member`
	return token, tx.Get(add, db.Args(hashOf(token), bool(use), now.UnixMilli(), member), new(int64))
}

// IssueToken makes a publisher token for a member. It returns db.ErrNotFound if they have been removed.
func (s *Store) IssueToken(ctx context.Context, member int64, now time.Time) (token string, err error) {
	err = s.db.Write(ctx, func(tx *db.Tx) (err error) {
		token, err = issueToken(tx, member, ToPublish, now)
		return err
	})
	return token, err
}

// EndToken signs one of a member's browsers or machines out.
func (s *Store) EndToken(ctx context.Context, token string) error {
	return s.db.Exec(ctx, `DELETE FROM member_tokens WHERE hash = ?`, hashOf(token))
}

// TeammateWith returns the member whose token works now, or db.ErrNotFound.
func (s *Store) TeammateWith(ctx context.Context, token string, use TokenUse, now time.Time) (Teammate, error) {
	return db.Get(ctx, s.db, func(tx *db.Tx) (Teammate, error) { return teammateWith(tx, token, use, now) })
}

// TeammateWith is the Store's, within the same read as the link.
func (s *Snapshot) TeammateWith(_ context.Context, token string, use TokenUse, now time.Time) (Teammate, error) {
	return teammateWith(s.tx, token, use, now)
}

func teammateWith(tx *db.Tx, token string, use TokenUse, now time.Time) (t Teammate, err error) {
	lasts := publishingSession
	if use == InBrowser {
		lasts = BrowserSession
	}
	const query = `SELECT id, issuer, login, name, domain, groups FROM member_tokens JOIN members ON id = member
		WHERE hash = ? AND browser = ? AND NOT removed AND iif(browser, created, signed_in) > ?`
	var groups string
	args := db.Args(hashOf(token), bool(use), now.Add(-lasts).UnixMilli())
	err = tx.Get(query, args, &t.ID, &t.Issuer, &t.Login, &t.Name, &t.Domain, &groups)
	t.Groups = strings.Split(groups, "\n")
	return t, err
}

// signEveryoneOut runs on a backup, whose members may have been removed since. One of an earlier schema has none.
func signEveryoneOut(tx *db.Tx) error {
	if err := tx.Get(`SELECT 1 FROM sqlite_schema WHERE name = 'member_tokens'`, nil, new(int)); err != nil {
		return db.IgnoreNotFound(err)
	}
	return tx.Exec(`DELETE FROM member_tokens`)
}

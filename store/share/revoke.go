package share

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"turnfold/store/db"
)

// Deleting a link from the database takes free space. So a link is first marked as revoked by an
// empty file, which takes none. Every lookup heeds the mark, and it goes once the link is deleted.

func markPath(database, token string) string {
	hash := sha256.Sum256([]byte(token))
	return fmt.Sprintf("%s-revoked-%x", database, hash[:12])
}

// MarkRevoked ends a link without opening the database at the given path.
func MarkRevoked(database, tokenOrURL string) error {
	token := tokenOf(tokenOrURL)
	if !tokenForm.MatchString(token) {
		return db.Refuse("%q is not a link or its token", tokenOrURL)
	}
	mark, err := os.OpenFile(markPath(database, token), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return fmt.Errorf("cannot mark the link as revoked: %w", err)
	}
	// A full disk may refuse to sync, and the mark holds all the same.
	_ = mark.Sync()
	return mark.Close()
}

func (s *Store) isMarked(link Link) bool {
	_, err := os.Lstat(markPath(s.path, link.Token))
	return !errors.Is(err, fs.ErrNotExist)
}

func (s *Store) markedLinks(ctx context.Context) ([]Link, error) {
	links, err := db.Get(ctx, s.db, func(tx *db.Tx) ([]Link, error) { return selectLinks(tx, ``) })
	return slices.DeleteFunc(links, func(link Link) bool { return !s.isMarked(link) }), err
}

// Drop ends a link here, and does not tell its team server. If the snapshot cannot be deleted now, a server does that later.
func (s *Store) Drop(ctx context.Context, link Link) error {
	markErr := MarkRevoked(s.path, link.Token)
	if err := s.delete(ctx, link); err != nil && markErr != nil {
		return errors.Join(err, markErr)
	}
	return nil
}

// delete deletes a link and its snapshot, and leaves no trace of them.
func (s *Store) delete(ctx context.Context, link Link) error {
	s.opened.Remove(snapshotKey{link.Token, link.Edition})
	if err := s.db.Exec(ctx, `DELETE FROM links WHERE id = ?`, link.ID); err != nil {
		return err
	}
	_ = os.Remove(markPath(s.path, link.Token)) // there may be none
	return s.db.Scrub(ctx)
}

// deleteMarked finishes the revoking that a full disk held up.
func (s *Store) deleteMarked(ctx context.Context) error {
	links, err := s.markedLinks(ctx)
	for _, link := range links {
		err = errors.Join(err, s.delete(ctx, link))
	}
	return err
}

const revokeLater = "It gets no updates, and turnfold asks its server again whenever it runs"

var errRevoking = &db.Refusal{Reason: "that link is being revoked"}

// Revoke ends a link and deletes its snapshot. It does not wait behind indexing.
// The wish to end a team server's link is recorded first, so that it outlasts an outage.
func (s *Service) Revoke(ctx context.Context, link Link) error {
	if link.Server == "" {
		return s.Store.Drop(ctx, link)
	}
	unrecorded := s.Store.change(ctx, link.Token, `revoking = 1, trouble = ''`)
	err := s.finishRevoking(ctx, link)
	switch {
	case err == nil:
		return nil
	case unrecorded != nil:
		return db.Refuse("%s still works: %v. Revoke it again later, since this could not be recorded: %v", link.URL, err, unrecorded)
	}
	return db.Refuse("%s still works: %v. %s", link.URL, err, revokeLater)
}

func (s *Service) finishRevoking(ctx context.Context, link Link) error {
	if err := s.withdraw(ctx, link); err != nil {
		return err
	}
	return s.Store.Drop(ctx, link)
}

// RevokeAll revokes the links of the sessions that are about to be forgotten. It goes on if a team
// server cannot be reached, and says so in unreached.
func (s *Service) RevokeAll(ctx context.Context, forgotten func(sessionID string) (bool, error)) (revoked int, unreached, err error) {
	// This machine's links go first, and so wait for no server.
	links, err := s.Store.links(ctx, `WHERE session_id > '' ORDER BY server`)
	if err != nil {
		return 0, nil, err
	}
	for _, link := range links {
		if is, err := forgotten(link.SessionID); err != nil {
			return revoked, unreached, err
		} else if !is {
			continue
		}
		switch err := s.Revoke(ctx, link); {
		case err == nil:
			revoked++
		case link.Server == "":
			return revoked, unreached, err
		default:
			// The link must stay on record to be revoked later, but its title need not.
			unreached = errors.Join(unreached, err, s.Store.change(ctx, link.Token, `title = ''`), s.Store.db.Scrub(ctx))
		}
		// Without its secrets a link stops following, even if another session takes this id.
		if err := s.dropSecrets(ctx, link.Token); err != nil {
			return revoked, unreached, err
		}
	}
	return revoked, unreached, nil
}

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

// Changing the database takes free space. So a link is first marked by an empty file, which takes none.
// Every lookup heeds the mark, and it goes once the link is deleted.
const (
	// revokedMark ends a link of this machine. One that is kept elsewhere is being revoked.
	revokedMark = "revoked"
	// droppedMark takes a link that is kept elsewhere off the list.
	droppedMark = "dropped"
)

func markPath(database, mark, token string) string {
	hash := sha256.Sum256([]byte(token))
	return fmt.Sprintf("%s-%s-%x", database, mark, hash[:12])
}

// mayExist errs towards a link being revoked.
func mayExist(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// MarkRevoked ends a link without opening the database at the given path.
func MarkRevoked(database, tokenOrURL string) error {
	token := tokenOf(tokenOrURL)
	if !tokenForm.MatchString(token) {
		return db.Refuse("%q is not a link or its token", tokenOrURL)
	}
	return writeMark(markPath(database, revokedMark, token))
}

func writeMark(path string) error {
	mark, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return fmt.Errorf("cannot mark the link as revoked: %w", err)
	}
	// A full disk may refuse to sync, and the mark holds all the same.
	_ = mark.Sync()
	return mark.Close()
}

// endMark is the path of the mark that makes a link count as deleted.
func (s *Store) endMark(link Link) string {
	if link.To == Here {
		return markPath(s.path, revokedMark, link.Token)
	}
	return markPath(s.path, droppedMark, link.Token)
}

func (s *Store) isMarked(link Link) bool { return mayExist(s.endMark(link)) }

func (s *Store) markedLinks(ctx context.Context) ([]Link, error) {
	links, err := db.Get(ctx, s.db, func(tx *db.Tx) ([]Link, error) { return s.selectLinks(tx, ``) })
	return slices.DeleteFunc(links, func(link Link) bool { return !s.isMarked(link) }), err
}

// deleteMarked finishes the revoking that a full disk held up.
func (s *Store) deleteMarked(ctx context.Context) error {
	links, err := s.markedLinks(ctx)
	for _, link := range links {
		err = errors.Join(err, s.delete(ctx, link))
	}
	return err
}

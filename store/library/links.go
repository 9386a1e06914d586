package library

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"turnfold/store/archive"
	"turnfold/store/share"
)

// WithLinks opens only what listing and revoking links take, so that no trouble with the sessions can prevent them.
func WithLinks(ctx context.Context, dir string, now func() time.Time, use func(*share.Service) error) error {
	shares, err := share.OpenStore(ctx, filepath.Join(dir, sharesFile))
	if err != nil {
		return err
	}
	links := &share.Service{Store: shares, Now: now}
	// It is needed only for team servers' tokens, which the user can give instead.
	if links.Private, _ = openArchiveIfAny(ctx, dir); links.Private != nil {
		defer links.Private.Close()
	}
	return errors.Join(use(links), shares.Close())
}

// MarkRevoked ends a link of a data folder whose links cannot be opened.
func MarkRevoked(dir, tokenOrURL string) error {
	return share.MarkRevoked(filepath.Join(dir, sharesFile), tokenOrURL)
}

// standingWords lists the words that every export hides. It makes no data folder.
func standingWords(ctx context.Context, dir string) ([]string, error) {
	private, err := openArchiveIfAny(ctx, dir)
	if private == nil {
		return nil, err
	}
	defer private.Close()
	return (&share.Service{Private: private}).StandingWords(ctx)
}

// FetchLink downloads what a link holds, as a member if the user has signed in to its server. It makes no data folder.
func FetchLink(ctx context.Context, dir, link, password string) ([]byte, error) {
	var token string
	// Most links need no token, so trouble with the archive stops nothing.
	if private, _ := openArchiveIfAny(ctx, dir); private != nil {
		defer private.Close()
		token, _ = (&share.Service{Private: private}).ReadingToken(ctx, link)
	}
	return share.Fetch(ctx, link, token, password)
}

func openArchiveIfAny(ctx context.Context, dir string) (*archive.Archive, error) {
	path := filepath.Join(dir, archiveFile)
	if !isTaken(path) {
		return nil, nil
	}
	opened, err := archive.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	return opened, nil
}

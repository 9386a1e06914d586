package share

import (
	"context"
	"errors"

	"turnfold/replay"
	"turnfold/store/db"
	"turnfold/store/share/gist"
)

// gistHost keeps a link as a secret gist. Its Locator is the gist's address in GitHub's API.
type gistHost struct{ *Service }

func (h gistHost) check(ctx context.Context, draft *Draft) error {
	if draft.Follow {
		return db.Refuse("a gist cannot follow a session, since its history would keep what nobody had previewed")
	}
	if err := gist.Installed(); err != nil {
		return refusal(ctx, err)
	}
	link := Link{To: Gist}
	draft.describe(&link, h.Now())
	document, err := h.Encode(link, draft.Snapshot)
	if err != nil {
		return err
	}
	return refusal(ctx, gist.Fits(document.Parts))
}

func (h gistHost) put(ctx context.Context, link *Link, snapshot *replay.Played) error {
	document, err := h.Encode(*link, snapshot)
	if err != nil {
		return err
	}
	if link.URL != "" {
		old, err := h.get(ctx, *link)
		if err != nil {
			return err
		}
		if !old.Public && old.Within(document.Parts) {
			return refusal(ctx, old.Revise(ctx, document.Summary, document.Parts))
		}
		// Only deleting a gist ends its history. That comes first, so that a failure leaves nothing off the record.
		if err := h.remove(ctx, *link); err != nil {
			return err
		}
	}
	made, err := gist.Create(ctx, document.Summary, document.Parts)
	if err != nil && link.URL != "" {
		return db.Refuse("the old gist is deleted, but no new one was made, so share the session again: %v", refusal(ctx, err))
	}
	link.URL, link.Locator = made.URL, made.API
	return refusal(ctx, err)
}

func (gistHost) get(ctx context.Context, link Link) (gist.Gist, error) {
	found, err := gist.Get(ctx, link.Locator)
	if errors.Is(err, gist.ErrMissing) {
		return found, errGone
	}
	return found, refusal(ctx, err)
}

func (h gistHost) describe(ctx context.Context, link *Link) error {
	found, err := h.get(ctx, *link)
	if found.Public {
		link.Trouble = "this gist has been made public on GitHub, so anyone can find it"
	}
	return err
}

// setExpiry tells nobody, since GitHub has no expiry.
func (gistHost) setExpiry(_ context.Context, link *Link, expires int64) error {
	link.Expires = expires
	return nil
}

func (gistHost) remove(ctx context.Context, link Link) error {
	return refusal(ctx, gist.Delete(ctx, link.Locator))
}

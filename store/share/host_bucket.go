package share

import (
	"context"
	"encoding/json"
	"errors"
	"path"
	"strings"
	"time"

	"turnfold/replay"
	"turnfold/store/db"
	"turnfold/store/share/bucket"
)

// bucketHost keeps a link as one page in a bucket. Its Locator is a bucket.Object in JSON.
type bucketHost struct{ *Service }

var errPastSignature = &db.Refusal{Reason: "a link to a bucket can last 7 days at most, which is the longest that S3 signs for"}

func (bucketHost) connect(ctx context.Context, link Link) (*bucket.Client, error) {
	name, prefix, _ := strings.Cut(strings.TrimPrefix(string(link.To), bucketScheme), "/")
	object := bucket.Object{Bucket: name, Key: path.Join(prefix, link.Token+".html")}
	if link.Locator != "" {
		if err := json.Unmarshal([]byte(link.Locator), &object); err != nil {
			return nil, err
		}
	}
	client, err := bucket.Connect(ctx, object)
	return client, refusal(ctx, err)
}

// end is when a signature that is asked to hold until expires really stops.
func (h bucketHost) end(client *bucket.Client, expires int64) (int64, error) {
	switch {
	case expires == 0 || expires > Expiry(h.Now(), bucket.Longest):
		return 0, errPastSignature
	case client.Until.IsZero():
		return expires, nil
	}
	return min(expires, client.Until.UnixMilli()), nil
}

func (h bucketHost) check(ctx context.Context, draft *Draft) error {
	if draft.Follow {
		return db.Refuse("a file in a bucket cannot follow a session")
	}
	if draft.Updates {
		return nil
	}
	client, err := h.connect(ctx, Link{To: draft.To})
	if err != nil {
		return err
	}
	draft.Temporary = client.Temporary
	draft.Expires, err = h.end(client, draft.Expires)
	return err
}

func (h bucketHost) put(ctx context.Context, link *Link, snapshot *replay.Played) error {
	document, err := h.Encode(*link, snapshot)
	if err != nil {
		return err
	}
	client, err := h.connect(ctx, *link)
	if err != nil {
		return err
	}
	if link.URL != "" {
		// Writing would bring back a page that someone has deleted.
		if err := h.describe(ctx, new(*link)); errors.Is(err, errGone) {
			return err
		}
		return refusal(ctx, client.Replace(ctx, document.File.Reader()))
	}
	if err := client.Create(ctx, document.File.Reader()); err != nil {
		return refusal(ctx, err)
	}
	locator, _ := json.Marshal(client.Object) // it has only strings
	link.Locator = string(locator)
	if err := h.sign(ctx, client, link, link.Expires); err != nil {
		return errors.Join(err, client.Delete(context.WithoutCancel(ctx)))
	}
	return nil
}

func (h bucketHost) sign(ctx context.Context, client *bucket.Client, link *Link, expires int64) error {
	expires, err := h.end(client, expires)
	if err != nil {
		return err
	}
	if link.URL != "" && expires < link.Expires {
		return db.Refuse("a signed link cannot be made to end sooner, and a new signature would; revoke it to end it")
	}
	signed, err := client.Sign(ctx, time.UnixMilli(expires).Sub(h.Now()))
	if err == nil {
		link.URL, link.Expires = signed, expires
	}
	return refusal(ctx, err)
}

func (bucketHost) describe(ctx context.Context, link *Link) error {
	switch err := bucket.Try(ctx, link.URL); {
	case errors.Is(err, bucket.ErrMissing):
		return errGone
	case errors.Is(err, bucket.ErrRefused):
		const advice = ": its file is gone, or the credentials that signed it have ended. A new expiry signs it again"
		link.Refused, link.Trouble = true, err.Error()+advice
		return nil
	default:
		return refusal(ctx, err)
	}
}

// setExpiry signs a new address. The earlier ones work until their own time.
func (h bucketHost) setExpiry(ctx context.Context, link *Link, expires int64) error {
	client, err := h.connect(ctx, *link)
	if err != nil {
		return err
	}
	if err := h.sign(ctx, client, link, expires); err != nil {
		return err
	}
	// Signing asks nobody, so it works with credentials that the bucket does not take.
	return refusal(ctx, bucket.Try(ctx, link.URL))
}

func (h bucketHost) remove(ctx context.Context, link Link) error {
	client, err := h.connect(ctx, link)
	if err != nil {
		return err
	}
	return refusal(ctx, client.Delete(ctx))
}

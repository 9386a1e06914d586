package share

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"turnfold/replay"
	"turnfold/store/db"
	"turnfold/store/spill"
)

// Destination is where a link's snapshot is kept: Here, Gist, "s3://BUCKET/PREFIX" or a team server's URL.
type Destination string

// The destinations that need no address.
const (
	Here Destination = ""
	Gist Destination = "gist"
)

// The kinds of destination.
const (
	KindHere   = "here"
	KindGist   = "gist"
	KindBucket = "bucket"
	KindTeam   = "team"
)

const bucketScheme = "s3://"

var bucketForm = regexp.MustCompile(`^s3://[A-Za-z0-9][\w.-]{1,254}(/[\w!()*'=-][\w.!()*'=-]*)*$`)

// ParseDestination reads here, gist, s3://BUCKET/PREFIX or a team server's URL.
func ParseDestination(text string) (Destination, error) {
	switch text = strings.TrimSpace(text); {
	case text == KindHere:
		return Here, nil
	case text == KindGist:
		return Gist, nil
	case strings.HasPrefix(text, bucketScheme):
		if trimmed := strings.TrimRight(text, "/"); bucketForm.MatchString(trimmed) {
			return Destination(trimmed), nil
		}
		return Here, fmt.Errorf("%q is not a bucket; write it as s3://BUCKET or s3://BUCKET/PREFIX, in letters, digits and dashes", text)
	case !strings.Contains(text, "://"):
		return Here, fmt.Errorf("%q is not a destination; write here, gist, s3://BUCKET/PREFIX or a team server's https:// address", text)
	}
	address, err := ParseAddress(text)
	return Destination(address), err
}

// Kind is one of the kinds of destination.
func (d Destination) Kind() string {
	switch {
	case d == Here:
		return KindHere
	case d == Gist:
		return KindGist
	case strings.HasPrefix(string(d), bucketScheme):
		return KindBucket
	}
	return KindTeam
}

// Name is what a message calls it.
func (d Destination) Name() string {
	if d == Gist {
		return "GitHub"
	}
	return string(d)
}

// HoldsFile says that no turnfold serves the link. It cannot follow or count views, and has to be deleted when it expires.
func (d Destination) HoldsFile() bool { return d == Gist || d.Kind() == KindBucket }

// UsualLifetime is how long a link there works unless told otherwise.
func (d Destination) UsualLifetime() string {
	if d.Kind() == KindBucket {
		return BucketLifetime
	}
	return DefaultLifetime
}

var errGone = &db.Refusal{Reason: "its destination no longer has this link; revoke it here to drop it from the list"}

// host is what keeps the snapshots of one kind of destination. Its errors are for the owner to read.
type host interface {
	// check refuses a draft that cannot go there, and sends none of it. It may bring its expiry forward.
	check(ctx context.Context, draft *Draft) error
	// put stores a link's snapshot: its first if it has no URL. It may change the link's URL.
	put(ctx context.Context, link *Link, snapshot *replay.Played) error
	// describe corrects a link by what the host knows of it. It returns errGone if the host has no such link.
	describe(ctx context.Context, link *Link) error
	// setExpiry may change the link's URL, and may give it an earlier expiry than was asked for.
	setExpiry(ctx context.Context, link *Link, expires int64) error
	// remove succeeds if the link is gone already.
	remove(ctx context.Context, link Link) error
}

func (s *Service) hostOf(to Destination) host {
	switch to.Kind() {
	case KindGist:
		return gistHost{s}
	case KindBucket:
		return bucketHost{s}
	case KindTeam:
		return teamHost{s}
	}
	return thisMachine{}
}

// thisMachine has nobody to tell: its links' snapshots are saved and deleted with them.
type thisMachine struct{}

func (thisMachine) check(context.Context, *Draft) error              { return nil }
func (thisMachine) put(context.Context, *Link, *replay.Played) error { return nil }
func (thisMachine) describe(context.Context, *Link) error            { return nil }
func (thisMachine) remove(context.Context, Link) error               { return nil }

func (thisMachine) setExpiry(_ context.Context, link *Link, expires int64) error {
	link.Expires = expires
	return nil
}

// Document is a snapshot in the form that its destination takes: turnfold/1, a page, or Markdown in parts.
type Document struct {
	File *spill.Buffer
	// A gist has Parts instead, and one line about them.
	Parts   []string
	Summary string
}

// refusal passes on another program's or server's error as one for the owner to read.
func refusal(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	return db.Refuse("%s", strings.Join(strings.Fields(err.Error()), " "))
}

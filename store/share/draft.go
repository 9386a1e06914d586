package share

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/redact"
	"turnfold/store/chunk"
	"turnfold/store/db"
)

// Original is one of the owner's sessions, unredacted.
type Original struct {
	*replay.Session
	Revision int64
	// The rest is set only by Service.Read. Parent is set for a subagent.
	Played, Parent *replay.Played
	// Elsewhere is the events that only other versions have.
	Elsewhere []replay.Log
	// Image reads one that an event has only the key of.
	Image func(key []byte) ([]byte, error)
}

// Take chooses part of the session.
func (o Original) Take(selection excerpt.Selection) (*excerpt.Excerpt, error) {
	part, err := excerpt.Take(o.Played, selection)
	if err != nil {
		return nil, cmp.Or(o.Played.Err(), db.Refuse("%v", err))
	}
	return part, nil
}

// Spool returns a place to write a copy of the session, which outlasts the original.
func (o Original) Spool() *chunk.Spool { return &chunk.Spool{Image: o.Image} }

// Choices say what a link or an export holds.
type Choices struct {
	excerpt.Selection
	// Hide lists more words to redact, and Show the IDs of findings that are harmless.
	Hide, Show []string
}

// Redact copies part of the original without its secrets. The standing words are hidden too, and need not occur.
func (c Choices) Redact(ctx context.Context, from Original, part *excerpt.Excerpt, standing []string, home string) (*redact.Result, error) {
	options := redact.Options{Hide: slices.Concat(c.Hide, standing), Show: c.Show, Home: home, Parent: from.Parent, Elsewhere: from.Elsewhere}
	result, err := redact.Prepare(ctx, part, options, from.Spool().Tapes)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	result.Unmatched = slices.DeleteFunc(result.Unmatched, func(word string) bool { return slices.Contains(standing, word) })
	return result, nil
}

// Request is what the owner chose to share.
type Request struct {
	Choices
	Follow bool
	// Lifetime is 0 for a link that never expires.
	Lifetime time.Duration
	To       Destination
	// Public asks a server with sign-in to let in anyone who has the link.
	Public, WithPassword bool
	// Updates says that it is for a link that exists, whose expiry stays.
	Updates bool
}

// Draft is a redacted snapshot that has not been shared yet.
type Draft struct {
	Request
	*redact.Result
	SessionID string
	// Expires is when a new link would end, if it were made now.
	// Temporary says that it would also end with the credentials that sign it, which may not say when.
	Expires   int64
	Temporary bool
	// Policy is its server's, and MembersOnly what follows from that for this link.
	Policy      Policy
	MembersOnly bool

	revision int64
	origin   uint64
	wasLive  bool
	standing []string
}

// Prepare makes the snapshot that sharing the session would serve, for the owner to look at.
// A refusal may come with the draft that it is about.
func (s *Service) Prepare(ctx context.Context, sessionID string, request Request) (*Draft, error) {
	if s.Demo && request.To != Here {
		return nil, db.Refuse("the demo makes links only on this machine, since any other could not be revoked once the demo ends")
	}
	if err := checkSharing(replay.Sharing{From: request.From, Note: request.Note}, 1); err != nil {
		return nil, err
	}
	draft, err := s.prepare(ctx, sessionID, request)
	switch {
	case err != nil:
		return nil, err
	case len(draft.Snapshot.Turns) > 0:
		draft.Expires = Expiry(s.Now(), request.Lifetime)
		if err := s.previewReaders(ctx, draft); err != nil {
			return draft, err
		}
		return draft, s.hostOf(request.To).check(ctx, draft)
	case draft.Doubtful > 0:
		return draft, db.Refuse("the chosen turns may have been rewound, so there is nothing to share unless you include doubtful turns")
	}
	return nil, db.Refuse("there is nothing to share, since rewound turns stay private and no other turn was chosen")
}

// checkSharing allows slack times the limits, since redaction can lengthen a text.
func checkSharing(sharing replay.Sharing, slack int) error {
	const longestName, longestNote, mostOutputs = 100, 2000, 1000
	switch {
	case utf8.RuneCountInString(sharing.From) > slack*longestName:
		return db.Refuse("a name can have up to %d characters", longestName)
	case utf8.RuneCountInString(sharing.Note) > slack*longestNote:
		return db.Refuse("a note can have up to %d characters", longestNote)
	case len(sharing.Outputs) > mostOutputs:
		return db.Refuse("the output of up to %d calls can be added", mostOutputs)
	}
	return nil
}

// prepare may leave no turn, as it must for a following link whose turns have been rewound.
func (s *Service) prepare(ctx context.Context, sessionID string, request Request) (*Draft, error) {
	standing, err := s.StandingWords(ctx)
	if err != nil {
		return nil, err
	}
	request.FinishedOnly, request.Content = request.Follow, cmp.Or(request.Content, excerpt.Work)
	draft := &Draft{Request: request, SessionID: sessionID, standing: standing}
	err = s.Read(ctx, sessionID, request.Needs(), func(original Original) error {
		now := s.Now()
		draft.revision, draft.origin, draft.wasLive = original.Revision, original.Origin, original.Live(now) && original.FrozenAt == 0
		original.Played.Freeze(now)
		part, err := original.Take(request.Selection)
		if err == nil {
			draft.Result, err = request.Redact(ctx, original, part, standing, s.Home)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return draft, nil
}

// Basis differs between drafts of the same choices if the session or the standing words have changed.
// A link that follows takes those changes up, so it has only one.
func (d *Draft) Basis() string {
	if d.Follow {
		return ""
	}
	return fmt.Sprintf("%d %q", d.revision, d.standing)
}

func (d *Draft) describe(link *Link, now time.Time) {
	link.Title, link.Content, link.Turns, link.Follow = d.Snapshot.Title, string(d.Content), d.Turns.String(), d.Follow
	link.Updated, link.Revision, link.WasLive = now.UnixMilli(), d.revision, d.wasLive
}

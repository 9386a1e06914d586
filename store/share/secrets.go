package share

import (
	"context"
	"encoding/json"
	"errors"

	"turnfold/replay/excerpt"
	"turnfold/store/db"
)

const (
	secretsPrefix = "hide:"
	untitled      = "Untitled session"
)

// secrets is what updating a link takes and shares.db must not hold, so it is kept in the archive.
type secrets struct {
	Hide         []string
	Show         []string    `json:",omitempty"`
	KeepDoubtful bool        `json:",omitempty"`
	Pin          excerpt.Pin `json:",omitempty"`
	Outputs      string      `json:",omitempty"`
	// From and Note are as the owner typed them, unredacted.
	From, Note string `json:",omitempty"`
	// Title is the one that the owner last saw, which a following link keeps.
	Title string `json:",omitempty"`
	// Password is kept for the owner to copy again.
	Password string `json:",omitempty"`
	// Origin tells the shared chat from another that later takes its file and id. It is a hash of unredacted text.
	Origin uint64
	// Created is the link's.
	Created int64 `json:",omitempty"`
}

func (s *Service) secrets(ctx context.Context, token string) (kept secrets, err error) {
	saved, err := s.Private.Setting(ctx, secretsPrefix+token)
	if errors.Is(err, db.ErrNotFound) {
		// Without its words to hide, an update could show what the link hides now.
		return kept, db.Refuse("this link's session is not on this machine, so it cannot be updated here")
	}
	if err == nil {
		err = json.Unmarshal([]byte(saved), &kept)
	}
	return kept, err
}

// saveSecrets writes only a change, since a write to the archive waits behind indexing.
func (s *Service) saveSecrets(ctx context.Context, token string, kept secrets) error {
	encoded, err := json.Marshal(kept)
	if saved, _ := s.Private.Setting(ctx, secretsPrefix+token); err != nil || saved == string(encoded) {
		return err
	}
	return s.Private.Set(ctx, secretsPrefix+token, string(encoded))
}

func (s *Service) dropSecrets(ctx context.Context, token string) error {
	return s.Private.Set(ctx, secretsPrefix+token, "")
}

package share

import (
	"context"
	"encoding/json"
	"errors"

	"turnfold/store/db"
)

const defaultsSetting = "usual-link"

// Defaults is what a new link starts with: where it goes, and whose name it bears.
type Defaults struct {
	To   Destination
	From string
}

// Defaults returns what the owner asked to have remembered. Until then, links stay on this machine.
func (s *Service) Defaults(ctx context.Context) (defaults Defaults, err error) {
	saved, err := s.Private.Setting(ctx, defaultsSetting)
	if errors.Is(err, db.ErrNotFound) {
		return Defaults{From: s.OwnerName(ctx)}, nil
	}
	if err == nil {
		err = json.Unmarshal([]byte(saved), &defaults)
	}
	return defaults, err
}

// SetDefaults makes later links start with this.
func (s *Service) SetDefaults(ctx context.Context, defaults Defaults) error {
	encoded, _ := json.Marshal(defaults) // it has only strings
	return s.Private.Set(ctx, defaultsSetting, string(encoded))
}

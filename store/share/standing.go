package share

import (
	"context"
	"strings"

	"turnfold/store/db"
)

const standingSetting = "standing-words"

// Words reads one word or phrase from each line, without blanks and repeats.
func Words(texts ...string) (words []string) {
	seen := map[string]bool{"": true}
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		if word := strings.TrimSpace(line); !seen[word] {
			seen[word], words = true, append(words, word)
		}
	}
	return words
}

// StandingWords lists the words that every link and export hides.
func (s *Service) StandingWords(ctx context.Context) ([]string, error) {
	saved, err := s.Private.Setting(ctx, standingSetting)
	return Words(saved), db.IgnoreNotFound(err)
}

// SetStandingWords replaces that list. Following links take it up at once, and others when they are updated.
func (s *Service) SetStandingWords(ctx context.Context, words []string) error {
	if err := s.Private.Set(ctx, standingSetting, strings.Join(Words(words...), "\n")); err != nil {
		return err
	}
	// A refresh that is under way sees that the link has changed, and starts again.
	return s.Store.db.Exec(ctx, `UPDATE links SET revision = -1, updated = updated + 1 WHERE follow AND session_id > ''`)
}

package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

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

// SetStandingWords replaces that list. Following links take it up with their next refresh, and others when they are updated.
func (s *Service) SetStandingWords(ctx context.Context, words []string) error {
	if err := s.Private.Set(ctx, standingSetting, strings.Join(Words(words...), "\n")); err != nil {
		return err
	}
	// A refresh that is under way sees that the link has changed, and starts again.
	return s.Store.db.Exec(ctx, `UPDATE links SET revision = -1, updated = updated + 1 WHERE follow AND session_id > ''`)
}

// SpreadStandingWords refreshes the following links now. Its error names those that still show the words.
func (s *Service) SpreadStandingWords(ctx context.Context) error {
	links, err := s.Store.links(ctx, `WHERE follow AND session_id > ''`)
	if err != nil {
		return err
	}
	behind := make([]error, len(links))
	var refreshing sync.WaitGroup
	for i, link := range links {
		refreshing.Go(func() {
			defer s.updating.take(link.Token)()
			if link.Held || link.Revoking {
				behind[i] = fmt.Errorf("%s may still show them: %s", link.URL, link.Notice())
			} else if err := db.IgnoreNotFound(s.refresh(ctx, link.Token)); err != nil {
				name := cmp.Or(link.URL, fmt.Sprintf("the link to %q", link.Title))
				behind[i] = fmt.Errorf("%s may still show them: %w. turnfold tries again while it runs", name, err)
			}
		})
	}
	refreshing.Wait()
	if err := errors.Join(behind...); err != nil {
		return db.Refuse("the words are saved, but %v", err)
	}
	return nil
}

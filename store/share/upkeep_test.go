package share

import (
	"path/filepath"
	"testing"
	"time"

	"turnfold/store/archive"
)

func TestTidyingSparesTheSecretsOfALinkThatIsBeingMade(t *testing.T) {
	ctx, dir, now := t.Context(), t.TempDir(), time.Now()
	private, err := archive.Open(ctx, filepath.Join(dir, "archive.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer private.Close()
	links, err := OpenStore(ctx, filepath.Join(dir, "shares.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer links.Close()
	s := &Service{Store: links, Private: private, Now: func() time.Time { return now }}
	if err := s.saveSecrets(ctx, "token", secrets{Hide: []string{"Globex"}, Created: now.UnixMilli()}); err != nil {
		t.Fatal(err)
	}
	for _, wanted := range []bool{true, false} {
		if err := s.tidy(ctx); err != nil {
			t.Fatal(err)
		}
		if _, err := s.secrets(ctx, "token"); (err == nil) != wanted {
			t.Errorf("want the secrets kept: %v; got %v", wanted, err)
		}
		now = now.Add(tidyEvery)
	}
}

package redact_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/redact"
)

func TestADenseStretchIsHiddenWholeAndItsSecretsElsewhere(t *testing.T) {
	m := newMaker()
	keys := func() string { return m.fill(strings.Repeat("ghp_{a36}\n", 800)) }
	o := redact.Options{Hide: []string{"Globex", "Initech"}}
	text := "These:\n" + keys() + "Globex PASSWORD=marigold42 q=token%3Dzebra%2Bfish77x\n" + keys() + "and no more."
	got, findings := redacted(t, o, text, "Try marigold42 or zebra+fish77x.")
	if diff := cmp.Diff([]string{"These:\n[REDACTED]\nand no more.", "Try [REDACTED] or [REDACTED]."}, got); diff != "" {
		t.Error(diff)
	}
	if findings[0].Kind != redact.DenseKind || findings[0].CanShow() {
		t.Errorf("got %+v", findings[0])
	}
	result := mustPrepare(t, session(replay.Event{Kind: replay.Message, Text: text}), whole, o)
	if diff := cmp.Diff([]string{"Initech"}, result.Unmatched); diff != "" {
		t.Error(diff)
	}
}

func TestASecretIsFollowedOutOfADenseStretch(t *testing.T) {
	m := newMaker()
	key := m.anthropicKey()
	got, _ := redacted(t, redact.Options{}, key, m.fill(strings.Repeat("ghp_{a36}\n", 1200))+key[:len(key)-6]+"\n+"+key[len(key)-6:]+".")
	if want := "[REDACTED]\n+[REDACTED]."; got[1] != want {
		t.Errorf("got %q, want %q", got[1], want)
	}
}

func TestManySecretsKeepTheTextBetweenThem(t *testing.T) {
	for form, times := range map[string]int{"%s\n": 999, "user ana, on the third floor: %s\n": 2000} {
		text := newMaker().fill(strings.Repeat(strings.Replace(form, "%s", "ghp_{a36}", 1), times))
		wantRedacted(t, redact.Options{}, text, strings.Repeat(strings.Replace(form, "%s", "[REDACTED]", 1), times))
	}
}

func TestSecretsThatStartAlikeAreToldApart(t *testing.T) {
	m := newMaker()
	var labelled, bare strings.Builder
	for i := range 600 {
		secret := strings.Repeat("mari", 1+i%5) + m.of(hexDigits, 3) + "7"
		labelled.WriteString("PASSWORD=" + secret + "\n")
		bare.WriteString("(" + secret + ") (marigold) ")
	}
	if got, _ := redacted(t, redact.Options{}, labelled.String(), bare.String()); got[1] != strings.Repeat("([REDACTED]) (marigold) ", 600) {
		t.Errorf("got %q", got[1])
	}
}

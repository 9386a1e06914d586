package redact_test

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/formats/formattest"
	"turnfold/replay/redact"
)

var kinds = []replay.Kind{
	replay.Prompt, replay.Shell, replay.Output, replay.Task, replay.Rejection, replay.Message, replay.Thinking, replay.Call,
	replay.Permission, replay.Decision, replay.Result, replay.Note, replay.Compaction, replay.End, replay.Commands,
	replay.Spent, replay.About, replay.Dropped, replay.Unknown, replay.Damaged, replay.Rewind,
}

// plant fills every string that v can hold.
func plant(v reflect.Value, secret func() string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(secret())
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		plant(v.Elem(), secret)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		plant(v.Index(0), secret)
	case reflect.Struct:
		for i := range v.NumField() {
			plant(v.Field(i), secret)
		}
	default:
	}
}

func TestNoFieldKeepsASecret(t *testing.T) {
	m := newMaker()
	var secrets []string
	secret := func() string {
		secrets = append(secrets, m.anthropicKey())
		return secrets[len(secrets)-1]
	}
	planted := func() *replay.Transcript {
		transcript := &replay.Transcript{}
		plant(reflect.ValueOf(&transcript.Head).Elem(), secret)
		callID := secret()
		for _, kind := range kinds {
			var e replay.Event
			plant(reflect.ValueOf(&e).Elem(), secret)
			if e.Kind = kind; kind == replay.Decision || kind == replay.Permission {
				e.ID = callID
			}
			transcript.Events = append(transcript.Events, e)
		}
		return transcript
	}
	transcript := planted()
	transcript.Subagents = []*replay.Transcript{planted()}
	before := encoded(t, transcript)
	selections := []excerpt.Selection{whole, {Turns: excerpt.Range{First: 2}, Content: excerpt.All}}
	for _, content := range levels {
		selections = append(selections, excerpt.Selection{Content: content})
	}
	for _, s := range selections {
		snapshot, findings := mustSnapshot(t, transcript, s, redact.Options{})
		out := encoded(t, snapshot)
		for _, f := range findings {
			before, after := f.Context()
			out += f.ID() + f.Hint() + before + after + f.Turn().ID + f.Turn().Subagent
		}
		for _, secret := range secrets {
			if at := strings.Index(out, secret[13:25]); at >= 0 {
				t.Fatalf("%+v keeps a secret after %s", s, out[max(0, at-80):at])
			}
		}
		if len(findings) == 0 || len(snapshot.Events) == 0 {
			t.Errorf("%+v has %d findings in %d events", s, len(findings), len(snapshot.Events))
		}
	}
	if encoded(t, transcript) != before {
		t.Error("Snapshot changed its input")
	}
}

func TestSecretsAreFoundInWhatIsLeftOut(t *testing.T) {
	m := newMaker()
	var secrets [5]string
	for i := range secrets {
		secrets[i] = m.of(letters, 12)
	}
	transcript := session(
		replay.Event{Kind: replay.Prompt, Text: "Look"},
		replay.Event{Kind: replay.Call, ID: "c"},
		replay.Event{Kind: replay.Result, ID: "c", Text: "DB_PASSWORD=" + secrets[0]},
		replay.Event{Kind: replay.Dropped, Text: `{"env":"A=1\nDB_PASSWORD=` + secrets[1] + `"}`},
		replay.Event{Kind: replay.Message, ID: "m", Text: "DB_PASSWORD=" + secrets[2]},
		replay.Event{Kind: replay.Message, ID: "m", Text: "DB_PASS", Join: replay.Replace},
		replay.Event{Kind: replay.Message, Text: "WORD=" + secrets[3][:5], Join: replay.Append},
		replay.Event{Kind: replay.Message, Text: secrets[3][5:], Join: replay.Append},
		replay.Event{Kind: replay.Prompt, Text: strings.Join(secrets[:], " ")},
	)
	transcript.Subagents = []*replay.Transcript{session(replay.Event{Kind: replay.Message, Text: "DB_PASSWORD=" + secrets[4]})}
	snapshot, _ := mustSnapshot(t, transcript, excerpt.Selection{Turns: excerpt.Range{First: 2}}, redact.Options{})
	formattest.Want(t, snapshot.Play(), "prompt:"+strings.Repeat(" [REDACTED]", 5)+" | cut_off")
}

func TestHiddenWordsBreakNoStructure(t *testing.T) {
	transcript := session(
		replay.Event{Kind: replay.Prompt, ID: "acme", Text: "Go"},
		replay.Event{Kind: replay.Call, ID: "acme", Tool: &replay.Tool{Kind: replay.ToolRun}},
		replay.Event{Kind: replay.Call, ID: "ACME", Tool: &replay.Tool{Kind: replay.ToolRun}},
		replay.Event{Kind: replay.Result, ID: "acme", Text: "first", Outcome: &replay.Outcome{Failed: true}},
		replay.Event{Kind: replay.Result, ID: "ACME", Text: "second"},
		replay.Event{Kind: replay.Message, Text: "One call failed."},
	)
	snapshot, _ := mustSnapshot(t, transcript, whole, redact.Options{Hide: []string{"acme", "call", "run"}})
	formattest.Want(t, snapshot.Play(), "prompt: Go | [2 calls, 1 failed] | One [REDACTED] failed. | answered")
	calls := formattest.Calls(snapshot.Play())
	if diff := cmp.Diff([]any{"first", "second", replay.ToolRun}, []any{calls[0].Text, calls[1].Text, calls[0].Tool.Kind}); diff != "" {
		t.Error(diff)
	}
	if out := encoded(t, snapshot); strings.Contains(strings.ToLower(out), "acme") {
		t.Errorf("an id keeps the word: %s", out)
	}
}

func TestAFailedSnapshotReturnsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := prepare(ctx, session(replay.Event{Kind: replay.Prompt, Text: "Go"}), whole, redact.Options{})
	if result != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", result, err)
	}
}

package e2e

import (
	"crypto/rand"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats/sample"
)

// planter makes up secrets, so that none is in the source.
type planter struct {
	keys []string
	word string
}

// next is a key that a rule knows, the owner's word, and a home folder.
func (p *planter) next() string {
	body := rand.Text() + strings.ToLower(rand.Text())
	p.keys = append(p.keys, body[4:20])
	return "sk-ant-" + "api03-" + body + " " + p.word + " /home/dorothea/app"
}

// fill plants in every string that v can hold, so a field that is added later is covered too.
func (p *planter) fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(p.next())
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		p.fill(v.Elem())
	case reflect.Slice:
		if v.Type().Elem().Kind() != reflect.Uint8 {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			p.fill(v.Index(0))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			p.fill(v.Field(i))
		}
	default:
	}
}

// transcript has every kind of event and of tool, joined up well enough that each is drawn.
func (p *planter) transcript(toolKinds ...replay.ToolKind) *replay.Transcript {
	transcript := &replay.Transcript{}
	p.fill(reflect.ValueOf(&transcript.Head).Elem())
	add := func(id string, kinds ...replay.Kind) (e *replay.Event) {
		for _, kind := range kinds {
			transcript.Events = append(transcript.Events, replay.Event{})
			e = &transcript.Events[len(transcript.Events)-1]
			p.fill(reflect.ValueOf(e).Elem())
			e.Kind, e.Join, e.Opener, e.Ending, e.Facts.TitleRank = kind, "", "", replay.Errored, replay.TitleChosen
			if kind != replay.Call {
				e.Tool.Kind = ""
			}
			if id != "" {
				e.ID = id
			}
		}
		return e
	}
	add("", replay.About, replay.Commands, replay.Prompt, replay.Thinking, replay.Message, replay.Note, replay.Compaction)
	for _, kind := range toolKinds {
		id := p.next()
		add(id, replay.Call).Tool.Kind = kind
		add(id, replay.Permission, replay.Decision, replay.Result)
	}
	add("", replay.Spent, replay.Message, replay.End, replay.Shell, replay.Output, replay.Task, replay.Message, replay.Rejection)
	add("", replay.Dropped, replay.Unknown, replay.Damaged, replay.Prompt, replay.Rewind)
	return transcript
}

func nativeJSON(t testing.TB, transcript *replay.Transcript) string {
	t.Helper()
	data, err := json.Marshal(struct {
		Format string `json:"format"`
		*replay.Transcript
	}{replay.ExportFormat, transcript})
	must(t, err)
	return string(data)
}

func TestPlantedSecretsReachNoReader(t *testing.T) {
	t.Parallel()
	p := &planter{word: "Project" + rand.Text()[:6]}
	transcript := p.transcript(replay.ToolRun, replay.ToolRead, replay.ToolEdit, replay.ToolSearch, replay.ToolWeb,
		replay.ToolTodo, replay.ToolQuestion, replay.ToolPlan, replay.ToolSubagent, replay.ToolOther)
	transcript.ID, transcript.Parent, transcript.Surface = "s", "", replay.Main
	transcript.Subagents = []*replay.Transcript{p.transcript(replay.ToolRun)}
	w := newWorld(t)
	file := w.writeFile("planted.json", nativeJSON(t, transcript))
	s, team := w.serve(file), newTeam(t)

	planted := map[string]bool{}
	for _, key := range p.keys {
		planted[strings.ToLower(key)] = true
	}
	// found ignores case, as a file name or an id may change it.
	found := func(in string) (secrets []string) {
		in = strings.ToLower(in)
		for at := 0; at+16 <= len(in); at++ {
			if planted[in[at:at+16]] {
				secrets = append(secrets, in[max(at-60, 0):at+16])
			}
		}
		return secrets
	}
	check := func(what, got string) {
		t.Helper()
		if !strings.Contains(got, "REDACTED") {
			t.Errorf("%s holds nothing of the session", what)
		}
		equal(t, "secrets in "+what, found(got), nil)
		lacks(t, strings.ToLower(got), strings.ToLower(p.word), "dorothea")
	}
	if kept := len(found(w.ok("export", file, "--format", "json", "--no-redact"))); kept < len(p.keys)/2 {
		t.Fatalf("only %d of %d secrets are there without redaction", kept, len(p.keys))
	}
	for _, choices := range [][]string{{"--content", "messages"}, {"--content", "work"},
		{"--content", "all"}, {"--content", "all", "--turns", "2-"}} {
		choices = append(choices, "--hide", p.word)
		link, summary, status := w.run(append([]string{"share", "s", "--yes"}, choices...)...)
		equal(t, "status", status, 0)
		equal(t, "secrets in the summary", found(summary), nil)
		check("a link", s.crawlShare(strings.TrimSpace(link)))
		for _, format := range exportFormats {
			check("an export as "+format, w.ok(append([]string{"export", "s", "--format", format}, choices...)...))
		}
	}
	for _, format := range exportFormats {
		equal(t, "secrets in the owner's download", found(s.asGuest("/sessions/s/export?format="+format, asOwner).body), nil)
	}
	published := w.share("s", "--content", "all", "--hide", p.word, "--to", team.url, "--token", team.issue("ci"))
	check("a published link", team.asGuest(published+"/export?format=json").body)
	check("shares.db", w.storedShares())
	check("the team server's shares.db", team.storedShares())
}

func TestASubagentHidesWhatOnlyItsParentGivesAway(t *testing.T) {
	t.Parallel()
	w, password := newWorld(t), rand.Text()
	chat := sample.NewChat("s", longAgo).User("Look").Bash("cat .env", "DB_PASSWORD="+password).Answer("Done.")
	w.write(chat, chat.Subagent("a1").User("Log in with "+password).Answer("In."))
	s := w.serve()
	page := s.page("/sessions/s/subagents").Find(`main a[href*="a1"]`).AttrOr("href", "")
	id := strings.TrimPrefix(page, "/sessions/")
	for _, got := range []string{s.crawlShare(w.share(id)), w.ok("export", id, "--content", "all"), s.asGuest(page+"/export", asOwner).body} {
		holds(t, got, "Log in with [REDACTED]")
		lacks(t, got, password)
	}
}

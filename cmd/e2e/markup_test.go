package e2e

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"turnfold/replay"
)

// The port is closed, and the test fails if anything is even asked of it.
const hostile = `hostile "'></title></textarea></code></pre><script>alert(1)</script><img src="http://127.0.0.1:1/a.png" onerror="alert(2)">` +
	`<svg onload="alert(3)"></svg><b class="injected" hx-get="/injected" hx-trigger="load" hx-on:click="alert(4)">x</b><hx-partial hx-target="body">x</hx-partial>` +
	"\n\n[link](javascript:alert(5)) [rooted](/injected) ![image](http://127.0.0.1:1/b.png) <javascript:alert(6)> [quote](http://a/\"onfocus=\"alert(7))\n\n" +
	"```\"><script>alert(8)</script>\ncode\n```\n\x1b]8;;javascript:alert(9)\x1b\\link\x1b]8;;\x1b\\"

// fill puts the hostile text in every string of a value, and one item in every list.
func fill(value reflect.Value) {
	switch value.Kind() {
	case reflect.String:
		if value.Type() == reflect.TypeFor[string]() {
			value.SetString(hostile)
		}
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem())
	case reflect.Struct:
		for i := range value.NumField() {
			fill(value.Field(i))
		}
	case reflect.Slice:
		if value.Type() == reflect.TypeFor[[]byte]() {
			value.SetBytes([]byte(`<svg xmlns="http://www.w3.org/2000/svg" onload="alert(10)"/>`))
			return
		}
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fill(value.Index(0))
	default:
	}
}

func hostileExport(t *testing.T) string {
	var events []replay.Event
	add := func(kind replay.Kind, id string) *replay.Event {
		var e replay.Event
		fill(reflect.ValueOf(&e).Elem())
		e.Kind, e.ID, e.Opener, e.At = kind, hostile+id, "", longAgo.UnixMilli()
		events = append(events, e)
		return &events[len(events)-1]
	}
	for _, kind := range []replay.Kind{replay.About, replay.Spent, replay.Shell, replay.Output, replay.Task,
		replay.Thinking, replay.Note, replay.Compaction, replay.Message} {
		add(kind, string(kind))
	}
	for _, kind := range []replay.ToolKind{"run", "read", "edit", "search", "web", "todo", "question", "plan", "subagent", "other"} {
		for _, bare := range []bool{false, true} {
			id := fmt.Sprint(kind, bare)
			call := add(replay.Call, id)
			call.Tool.Kind = kind
			if bare {
				call.Tool.Diffs, call.Tool.Todos = nil, nil
			}
			add(replay.Decision, id).Tool = nil
			result := add(replay.Result, id)
			if result.Tool = nil; bare {
				result.Outcome = nil
			}
		}
	}
	add(replay.End, "").Ending = replay.Errored
	add(replay.Prompt, "command").Text = "/" + hostile
	add(replay.End, "").Ending = replay.Clean
	add(replay.Prompt, "last")
	add(replay.Permission, "asking")
	head := object{"id": hostile, "agent": hostile, "agent_name": hostile, "surface": "main", "format": replay.ExportFormat, "events": events}
	head["subagents"] = []object{{"id": hostile + "2", "events": events[:9]}}
	encoded, err := json.Marshal(head)
	must(t, err)
	return string(encoded)
}

func TestTranscriptTextStaysText(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeFile("hostile.json", hostileExport(t))
	s := w.serve()
	id := s.listed("")[0]
	export := filepath.Join(w.home, "export.html")
	must(t, os.WriteFile(export, []byte(w.ok("export", id, "--content", "all")), 0o600))
	link := strings.TrimSpace(w.ok("share", id, "--content", "all", "--yes"))
	session := s.url + "/sessions/" + id

	b := s.browse("/", desktop)
	for _, address := range []string{
		s.url + "/", session, session + "/summary", session + "/files", session + "/subagents",
		session + "/share", s.url + "/shares", s.url + "/usage",
		s.url + "/search?q=hostile", s.url + "/search?q=" + url.QueryEscape(hostile), link, "file://" + filepath.ToSlash(export),
	} {
		b.visit(address)
		b.await(openEverything)
		holds(t, b.eval(`document.body.textContent`), `hostile "'></title>`)
		const injected = "body script:not(body > [src*='/static/']), .injected, hx-partial, " +
			"body svg:not([role], .stacks *, [aria-hidden], .heat), body img, [onerror], [onload], [onfocus]"
		equal(t, "injected elements in "+address, b.eval(`$$("`+injected+`").length`), "0")
		equal(t, "links in "+address, b.eval(`$$("a[href]").filter((a) => !/^(https?|file):$/.test(a.protocol) || a.pathname == "/injected").length`), "0")
	}
	for _, requested := range b.requested() {
		// The browser draws its own date picker from a data URL.
		if !strings.HasPrefix(requested, s.url+"/") && !strings.HasPrefix(requested, "data:") && !strings.HasSuffix(requested, "/export.html") ||
			strings.HasPrefix(requested, s.url+"/injected") {
			t.Errorf("the browser asked for %s", requested)
		}
	}
}

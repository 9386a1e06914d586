// Package acp reads logs of the Agent Client Protocol, bare or in a logger's wrapper.
package acp

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay/formats/reader"
)

// Format reads protocol versions 1 and 2.
var Format = reader.Format{
	Name:           "acp",
	ClaimsRecord:   claimsRecord,
	NewLines:       func(path string) reader.Lines { return newLog(path) },
	ClaimsDocument: claimsDocument,
	ReadDocument:   readDocument,
}

// frame is a JSON-RPC message, freed from its wrapper.
type frame struct {
	id, method string
	// body is the params of a request, or the result of a response.
	body, failure gjson.Result
	// answers is the method that a response answers, where the logger says.
	answers string
	at      int64
	raw     string
}

func parseFrame(message gjson.Result, at int64) frame {
	return frameOf(reader.Split(message), message.Raw, at)
}

func frameOf(message reader.Object, raw string, at int64) frame {
	return frame{
		id: string(message.Raw("id")), method: message.Text("method"), at: at, raw: raw,
		body: cmp.Or(message.Raw("params"), message.Raw("result")).Parse(), failure: message.Get("error"),
	}
}

// Other protocols speak JSON-RPC too, and begin with "initialize" as well.
func claimsRecord(record gjson.Result) bool {
	if record.Get("protocol").Str == "acp" {
		return true
	}
	for _, message := range []gjson.Result{record, record.Get("message"), record.Get("frame")} {
		method := message.Get("method").Str
		if strings.HasPrefix(method, "session/") || method == "initialize" && message.Get("params.protocolVersion").Type == gjson.Number {
			return true
		}
	}
	return false
}

// Record implements reader.Lines.
func (l *log) Record(line gjson.Result, out *reader.Out) {
	record := reader.Split(line)
	at := max(reader.Time(record.Get("at")), reader.Time(record.Get("ts")), reader.Time(record.Get("timestamp")))
	direction := record.Text("direction")
	switch {
	case direction == "meta", direction == "stderr":
	case record.Has("protocol"):
		l.take(frame{method: "session/update", body: record.Get("data"), at: at, raw: line.Raw}, out)
	case record.Get("frame").IsObject():
		l.take(parseFrame(record.Get("frame"), at), out)
	case record.Get("message").IsObject():
		l.take(parseFrame(record.Get("message"), at), out)
	default:
		l.take(frameOf(record, line.Raw, at), out)
	}
}

func claimsDocument(start string) bool {
	document := gjson.Parse(start)
	return document.Get("0._direction").Exists() || document.Get("tool.name").Str == "acp-devtools" ||
		document.Get("messages.0.raw").Exists() || document.Get("meta.providerId").Exists() || document.Get("events.0.event.kind").Exists()
}

func readDocument(path string, body io.Reader, out *reader.Out) error {
	l := newLog(path)
	return reader.Walk(body, out, []string{"messages", "events"}, func(key string, value gjson.Result) {
		switch key {
		case "":
			l.take(zedFrame(value), out)
		case "messages":
			entry := reader.Split(value)
			if raw := entry.Text("raw"); gjson.Valid(raw) {
				l.take(parseFrame(gjson.Parse(raw), reader.Time(entry.Get("timestamp"))), out)
			} else {
				out.Damaged(0)
			}
		case "meta":
			l.AgentName, l.Dir = value.Get("providerId").Str, value.Get("cwd").Str
			l.Model = selectedModel(value.Get("initialConfigOptions"))
			// Saved with sorted keys, this comes after the events.
			for _, id := range slices.Sorted(maps.Keys(l.Sessions)) {
				l.introduce(l.in(id, frame{}, out))
			}
		case "events":
			entry := reader.Split(value)
			l.emdashEvent(entry.Get("event"), reader.Time(entry.Get("ts")), out)
		}
	})
}

func zedFrame(entry gjson.Result) frame {
	f := parseFrame(entry, 0)
	if entry.Get("_type").Str == "response" {
		f.answers, f.method = f.method, ""
		if f.body.Get("code").Exists() && f.body.Get("message").Exists() {
			f.failure = f.body
		}
	}
	return f
}

// emdashEvent reads emdash's recording, which keeps payloads and no JSON-RPC.
func (l *log) emdashEvent(event gjson.Result, at int64, out *reader.Out) {
	f := frame{body: event, at: at, raw: event.Raw}
	fields := reader.Split(event)
	id := cmp.Or(fields.Text("sessionId"), fields.Get("request").Get("sessionId").Str)
	switch fields.Text("kind") {
	case "prompt":
		l.in(id, f, out).prompt(event.Get("content"))
	case "session_update":
		l.in(id, f, out).update(reader.Split(fields.Get("update")))
	case "prompt_result":
		f.failure = event.Get("error")
		l.in(id, f, out).promptAnswered()
	case "permission_request":
		s := l.in(id, f, out)
		request := s.askPermission(event.Get("request"))
		if chosen := event.Get("resolvedOptionId"); chosen.Exists() {
			s.decide(request, chosen.Str)
		}
	case "config_option_set":
		l.in(id, f, out).useModel(selectedModel(event.Get("responseConfigOptions")))
	case "mode_set":
	default:
		out.Unknown(event.Raw)
	}
}

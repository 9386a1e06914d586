package acp

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const (
	methodPrompt     = "session/prompt"
	methodPermission = "session/request_permission"
)

var families = []string{"session", "fs", "terminal", "authenticate", "logout", "elicitation", "$"}

// log follows one connection after another, and the sessions that they carry.
type log struct {
	Sessions map[string]*session
	// Recent is the session that frames with no session id belong to.
	Recent string
	// Requests holds those that await a response. Each side numbers its own, so ids repeat.
	Requests              []request
	Version               int64
	AgentName, Dir, Model string

	path string
}

type request struct {
	ID, Method, Session string
	// Dir is a new session's folder, and Turn a prompt's.
	Dir, Turn string
	// Call and Options are a permission request's.
	Call    string
	Options map[string]option
}

func newLog(path string) *log { return &log{Sessions: map[string]*session{}, path: path} }

// in returns the session to read the frame in, and starts it if it is new.
func (l *log) in(id string, f frame, out *reader.Out) step {
	l.Recent = cmp.Or(id, l.Recent, reader.Stem(l.path))
	s := step{session: l.Sessions[l.Recent], frame: f, log: l, out: out}
	if s.session == nil {
		s.session = &session{Head: replay.Head{ID: l.Recent, Agent: "acp", Surface: replay.Main}, Calls: map[string]*call{}}
		l.Sessions[l.Recent] = s.session
		l.introduce(s)
	}
	out.Touch(&s.Head, f.at)
	return s
}

// touch gives a frame that shows nothing to the session that it names, so that forgetting the session cuts it out.
func (l *log) touch(id string, f frame, out *reader.Out) {
	if id != "" {
		l.in(id, f, out)
	}
}

// introduce tells a session what the log says of all its sessions.
func (l *log) introduce(s step) {
	l.name(s.session)
	s.emit(replay.Event{Kind: replay.About, Facts: &replay.Facts{Dir: l.Dir}})
	s.useModel(cmp.Or(s.Model, l.Model))
}

func (l *log) name(s *session) {
	s.Head.AgentName = "ACP agent"
	if l.AgentName != "" {
		s.Head.AgentName = replay.Label(l.AgentName) + " (ACP)"
	}
}

func (l *log) take(f frame, out *reader.Out) {
	if f.method == "" {
		l.response(f, out)
		return
	}
	params := reader.Split(f.body)
	id := params.Text("sessionId")
	pending := request{ID: f.id, Method: f.method, Session: id}
	switch f.method {
	case "session/update":
		l.in(id, f, out).update(reader.Split(params.Get("update")))
		return
	case "initialize":
		l.reconnect(f, out)
	case "session/new":
		l.Dir = f.body.Get("cwd").Str
		pending.Dir = l.Dir
	case "session/load", "session/resume":
		l.Dir = cmp.Or(f.body.Get("cwd").Str, l.Dir)
		l.in(id, f, out).reopen(f.method == "session/load")
	case methodPrompt:
		pending.Turn = l.in(id, f, out).prompt(f.body.Get("prompt"))
	case methodPermission:
		asked := l.in(id, f, out).askPermission(f.body)
		pending.Call, pending.Options = asked.Call, asked.Options
	default:
		l.touch(id, f, out)
		// An underscore marks an extension, which the protocol lets any party ignore.
		if family, _, _ := strings.Cut(f.method, "/"); !slices.Contains(families, family) && !strings.HasPrefix(family, "_") {
			out.Unknown(f.raw)
		}
	}
	if f.id != "" {
		l.Requests = append(l.Requests, pending)
	}
}

// reconnect orphans whatever was running, since its response can no longer come.
func (l *log) reconnect(f frame, out *reader.Out) {
	l.Requests = nil
	for _, id := range slices.Sorted(maps.Keys(l.Sessions)) {
		if l.Sessions[id].InTurn {
			l.in(id, f, out).end(replay.Orphaned, "")
		}
	}
}

func (l *log) response(f frame, out *reader.Out) {
	if f.id == "" && !f.body.Exists() && !f.failure.Exists() {
		out.Unknown(f.raw)
		return
	}
	asked, found := l.answered(f)
	if !found {
		// The log may start after the prompt, or repeat its response.
		if s := l.Sessions[l.Recent]; s != nil && s.InTurn && !s.Prompted && f.body.Get("stopReason").Exists() {
			l.in("", f, out).promptAnswered()
		}
		return
	}
	switch asked.Method {
	case "initialize":
		l.Version = f.body.Get("protocolVersion").Int()
		l.AgentName = cmp.Or(reader.First(f.body, "agentInfo.title", "agentInfo.name"), l.AgentName)
		for _, id := range slices.Sorted(maps.Keys(l.Sessions)) {
			l.name(l.in(id, frame{}, out).session)
		}
	case "session/new":
		if id := f.body.Get("sessionId").Str; id != "" {
			l.Dir = asked.Dir
			l.in(id, f, out).useModel(modelOf(reader.Split(f.body)))
		}
	case "session/load", "session/resume", "session/set_config_option":
		s := l.in(asked.Session, f, out)
		late := s.Loading && !s.Replayed
		s.loaded()
		s.ReplayDue = s.ReplayDue || late
		s.useModel(modelOf(reader.Split(f.body)))
	case methodPrompt:
		s := l.in(asked.Session, f, out)
		s.turn = asked.Turn
		s.promptAnswered()
	case methodPermission:
		l.in(asked.Session, f, out).decide(asked, f.body.Get("outcome.optionId").Str)
	default:
		l.touch(asked.Session, f, out)
	}
}

// answered removes and returns the request that f answers. Where both sides
// used its id, the response's shape decides, and failing that the newer request.
func (l *log) answered(f frame) (request, bool) {
	method := f.answers
	if f.body.Get("stopReason").Exists() {
		method = methodPrompt
	} else if f.body.Get("outcome").Exists() {
		method = methodPermission
	}
	for i, asked := range slices.Backward(l.Requests) {
		if asked.ID == f.id && (method == "" || method == asked.Method) {
			l.Requests = slices.Delete(l.Requests, i, i+1)
			return asked, true
		}
	}
	return request{}, false
}

func modelOf(result reader.Object) string {
	return cmp.Or(selectedModel(result.Get("configOptions")), result.Get("models").Get("currentModelId").Str)
}

func selectedModel(options gjson.Result) string {
	return reader.First(options, `#(category=="model").currentValue`, `#(id=="model").currentValue`)
}

package kimi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// bookkeeping lists the families of records that are settings, or repeat what others say.
var bookkeeping = []string{
	"changeNotifier", "config", "cron", "environment", "file_history", "full_compaction", "goal", "interruptionReminder", "llm", "mcp",
	"micro_compaction", "permission", "plan_mode", "plugin", "profile", "prompt", "subagent", "task", "tool_select", "tools",
}

var counts = reader.Counts{Input: "inputOther", Output: "output", CacheRead: "inputCacheRead", CacheWrite: "inputCacheCreation"}

type log struct {
	Head *replay.Head
	// Model is the real name of the one in use. Unbooked is a step's usage, which comes before that name.
	Model    string
	Unbooked replay.Usage
	// Started holds the outcomes of the calls that started a subagent and have not come back, by call id.
	Started map[string]replay.Outcome

	path string
}

// Record implements reader.Lines.
func (l *log) Record(line gjson.Result, out *reader.Out) {
	record := reader.Split(line)
	at := reader.Time(cmp.Or(record.Raw("time"), record.Raw("created_at")).Parse())
	chat := &reader.Chat{Head: l.Head, Out: out, At: at, Tool: tools.Tool}
	if l.Head == nil {
		l.begin(chat)
	}
	out.Touch(l.Head, chat.At)
	switch kind := record.Text("type"); kind {
	case "context.append_loop_event":
		l.step(chat, record.Raw("event"))
	case "turn.prompt", "turn.steer":
		l.prompt(chat, record, kind == "turn.steer")
	case "turn.ended":
		l.end(chat, record)
	case "usage.record":
		l.emitUsage(chat)
		l.Unbooked = replay.Usage{Model: strings.Clone(record.Text("model")), Tokens: counts.Read(record.Get("usage"))}
		if record.Text("usageScope") != "turn" {
			l.emitUsage(chat)
		}
	case "subagent.spawned":
		l.spawned(record)
	case "profile.bind":
		chat.About(replay.Facts{Dir: record.Get("environmentDisclosure").Get("cwd").Str})
	case "context.apply_compaction":
		chat.Emit(replay.Event{Kind: replay.Compaction, Text: record.Text("summary")})
	case "context.undo":
		chat.Emit(replay.Event{Kind: replay.Rewind, Count: max(int(record.Get("count").Int()), 1)})
	case "metadata", "context.append_message", "context.clear", "turn.cancel":
	default:
		if family, _, _ := strings.Cut(kind, "."); !slices.Contains(bookkeeping, family) {
			out.Unknown(line.Raw)
		}
	}
}

func (l *log) begin(chat *reader.Chat) {
	folder, name := placeOf(l.path)
	switch name {
	case "":
		l.Head = reader.NewHead(agent, "Kimi Code", reader.Stem(l.path), "")
	case mainAgent:
		l.Head = reader.NewHead(agent, "Kimi Code", idOf(folder, name), "")
	default:
		l.Head = reader.NewHead(agent, "Kimi Code", idOf(folder, name), idOf(folder, mainAgent))
	}
	if chat.Head = l.Head; name != mainAgent {
		return
	}
	state := chat.Out.SideJSON(l.Head, folder, stateName)
	facts := replay.Facts{Dir: reader.First(state, "cwd", "workDir"), Title: state.Get("title").Str}
	if state.Get("isCustomTitle").Bool() {
		facts.TitleRank = replay.TitleChosen
	} else if facts.Title == "New Session" {
		facts.Title = ""
	}
	chat.About(facts)
}

func (l *log) prompt(chat *reader.Chat, record reader.Object, midTurn bool) {
	event := replay.Event{Kind: replay.Prompt}
	event.Text, event.Images = reader.TextAndImages(chat.Out.Blocks(record.Get("input")))
	origin := record.Get("origin")
	switch kind := origin.Get("kind").Str; {
	case kind == "user", kind == "", origin.Get("name").Str == "subagent":
	case kind == "skill_activation":
		event.Text = strings.TrimSpace("/skill:" + origin.Get("skillName").Str + " " + origin.Get("skillArgs").Str)
		event.Advertised = true
	default:
		event = reader.Task(cmp.Or(wakers[kind], "Kimi Code"), "", event.Text)
	}
	event.ID, event.MidTurn = record.Text("promptId"), midTurn
	chat.Emit(event)
}

var wakers = map[string]string{"background_task": "Background task", "task": "Background task", "cron_job": "Schedule"}

func (l *log) end(chat *reader.Chat, record reader.Object) {
	l.emitUsage(chat)
	switch record.Text("reason") {
	case "completed":
		chat.End(replay.Clean)
	case "cancelled":
		chat.End(replay.Stopped)
	default:
		chat.Fail(record.Get("error").Get("message").Str)
	}
}

func (l *log) emitUsage(chat *reader.Chat) {
	l.Unbooked.Model = cmp.Or(l.Model, l.Unbooked.Model)
	chat.Spend("", l.Unbooked)
	l.Unbooked = replay.Usage{}
}

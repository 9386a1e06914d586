package kandev

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const subcentsPerDollar = 10_000

// activities translates a session's states. kandev waits for input after every turn, and not only at a question.
var activities = map[string]replay.Activity{
	"STARTING": replay.Busy, "RUNNING": replay.Busy, "WAITING_FOR_INPUT": replay.Idle, "IDLE": replay.Idle,
	"COMPLETED": replay.Gone, "FAILED": replay.Gone, "CANCELLED": replay.Gone,
}

// chat reads one of a task's sessions.
type chat struct {
	head    *replay.Head
	out     *reader.Out
	session reader.KeptRow
	model   string
	// subagents holds those that have taken a step, by the id of the call that started them.
	subagents map[string]*replay.Head
	// calls holds those read so far, by id.
	calls map[string]startedCall
}

func timeOf(value gjson.Result) int64 {
	value.Str = strings.Replace(value.Str, " ", "T", 1)
	return reader.Time(value)
}

func readRows(_ string, rows []reader.KeptRow, out *reader.Out) {
	byTable := map[string][]reader.KeptRow{}
	for _, row := range rows {
		byTable[row.Table] = append(byTable[row.Table], row)
	}
	last := func(table string) (row reader.KeptRow) {
		if found := byTable[table]; len(found) > 0 {
			row = found[len(found)-1]
		}
		return row
	}
	session, settings, task, place := last(sessionsTable), last(settingsRow), last(tasksTable), last(environmentsTable)
	head := &replay.Head{
		ID: cmp.Or(session.Text("id"), agent), Agent: agent, AgentName: agent, Surface: surface(task, settings),
		Activity: activities[session.Text("state")], Relayed: true,
		Originals: distinct(last(executorsTable).Text("resume_token"), session.Text("downstream_acp_session_id"), settings.Text("acp_session_id")),
	}
	c := &chat{head: head, out: out, session: session, model: settings.Text("model")}
	c.subagents, c.calls = map[string]*replay.Head{}, map[string]startedCall{}
	c.emit(replay.Event{Kind: replay.About, Facts: &replay.Facts{
		Title: task.Get("title").String(), TitleRank: replay.TitleGenerated, Model: c.model, Branch: place.Text("worktree_branch"),
		Dir: projectFolder(session, place),
	}})
	turns := groupTurns(byTable[turnsTable], byTable[messagesTable], out)
	for i, turn := range turns {
		c.readTurn(turn, i == len(turns)-1)
	}
	c.endSubagents()
	c.spend()
}

// projectFolder is empty for a chat with no repository, which runs in a scratch folder named after it.
func projectFolder(session, place reader.KeptRow) string {
	folder := cmp.Or(session.Text("workspace_path"), place.Text("workspace_path"), place.Text("worktree_path"))
	if strings.HasSuffix(folder, session.Text("id")) {
		return ""
	}
	return folder
}

func distinct(ids ...string) (set []string) {
	for _, id := range ids {
		if id != "" && !slices.Contains(set, id) {
			set = append(set, id)
		}
	}
	return set
}

func surface(task, settings reader.KeptRow) replay.Surface {
	switch {
	case !task.Get("is_ephemeral").Bool():
		return replay.Main
	case settings.Get("config_mode").Bool():
		return replay.Config
	}
	return replay.Quick
}

func (c *chat) emit(event replay.Event) { c.out.Emit(c.head, event) }

// spend reads the session's totals, where zero means unknown.
func (c *chat) spend() {
	count := func(column string) int64 { return max(c.session.Get(column).Int(), 0) }
	usage := &replay.Usage{
		Model: c.model, USD: float64(count("cost_subcents")) / subcentsPerDollar, Summed: true,
		Tokens: replay.Tokens{Input: count("tokens_in"), CacheRead: count("tokens_cached_in"), Output: count("tokens_out")},
	}
	if usage.Tokens.Total() > 0 || usage.USD > 0 {
		c.emit(replay.Event{Kind: replay.Spent, ID: agent + ":" + c.head.ID, At: c.head.UpdatedAt, Usage: usage})
	}
}

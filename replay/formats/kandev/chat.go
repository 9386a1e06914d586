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
	reader.Chat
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
		Originals: distinct(last(executorsTable).Text("resume_token"), session.Text("downstream_acp_session_id"),
			settings.Text("acp_session_id")),
	}
	c := &chat{Chat: reader.Chat{Head: head, Out: out}, session: session, model: settings.Text("model")}
	c.subagents, c.calls = map[string]*replay.Head{}, map[string]startedCall{}
	c.Emit(replay.Event{Kind: replay.About, Facts: &replay.Facts{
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

// spend reads the session's totals, where zero means unknown.
func (c *chat) spend() {
	counts := reader.Counts{Input: "tokens_in", CacheRead: "tokens_cached_in", Output: "tokens_out"}
	usd := float64(max(c.session.Get("cost_subcents").Int(), 0)) / subcentsPerDollar
	c.At = c.Head.UpdatedAt
	c.Spend(agent+":"+c.Head.ID, replay.Usage{Model: c.model, Tokens: counts.Of(c.session.Object), USD: usd, Summed: true})
}

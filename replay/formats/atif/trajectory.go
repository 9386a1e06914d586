package atif

import (
	"cmp"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// trajectory is a document's members. They may come in any order, so all are read before any is used.
type trajectory struct {
	members          map[string]gjson.Result
	steps, subagents []gjson.Result
}

var lists = []string{"steps", "subagent_trajectories"}

func parse(body io.Reader, out *reader.Out) (*trajectory, error) {
	t := &trajectory{members: map[string]gjson.Result{}}
	return t, reader.Walk(body, out, lists, func(key string, value gjson.Result) {
		switch {
		case value.Type == gjson.Null:
		case key == "steps":
			t.steps = append(t.steps, value)
		case key == "subagent_trajectories":
			t.subagents = append(t.subagents, value)
		default:
			t.members[key] = value
		}
	})
}

func (t *trajectory) id(path string) string {
	return cmp.Or(t.members["trajectory_id"].Str, t.members["session_id"].Str, reader.Stem(path))
}

// subagentHead names a subagent after its parent, since a whole run may share one session id.
func subagentHead(parent, name string) replay.Head {
	return replay.Head{ID: parent + "." + name, Parent: parent, Surface: replay.Subagent}
}

// session is a trajectory being read.
type session struct {
	reader.Chat
	model string
	// copied holds the steps that repeat another trajectory, until one that does not.
	copied []step
	// continues says that the trajectory began with such steps, and worked that the agent has had the last word.
	continues, worked bool
	spent             replay.Usage
}

func (t *trajectory) read(head replay.Head, out *reader.Out) {
	agent := t.members["agent"]
	head.Agent, head.AgentName = "atif", cmp.Or(agent.Get("name").Str, "ATIF")
	s := &session{Chat: reader.Chat{Head: &head, Out: out}, model: agent.Get("model_name").Str}
	s.Emit(replay.Event{Kind: replay.About, Facts: &replay.Facts{
		Dir: reader.First(agent, "extra.cwd", "extra.cwds.0"), Branch: reader.First(agent, "extra.git.branch", "extra.git_branches.0"),
	}})
	if version, named := strings.CutPrefix(t.members["schema_version"].Str, "ATIF-v"); named && !strings.HasPrefix(version, "1") {
		out.Unread("version " + version)
	}
	for i, value := range t.steps {
		s.step(split(value, i == len(t.steps)-1))
	}
	s.recap(false)
	if next := t.members["continued_trajectory_ref"].Str; next != "" {
		s.Emit(replay.Event{Kind: replay.Note, Text: "Continued in " + next})
		s.End(replay.Orphaned)
	} else if s.worked {
		s.End(replay.Clean)
	}
	if len(t.subagents) == 0 {
		s.spendRest(t.members["final_metrics"])
	}
	for _, embedded := range t.subagents {
		s.readEmbedded(embedded)
	}
}

// readEmbedded reads a subagent's trajectory. Those of every depth belong to the session at the top.
func (s *session) readEmbedded(embedded gjson.Result) {
	t, err := parse(strings.NewReader(embedded.Raw), s.Out)
	if err != nil {
		s.Out.Unknown(embedded.Raw)
		return
	}
	t.read(subagentHead(s.top(), t.id("subagent")), s.Out)
}

func (s *session) top() string { return cmp.Or(s.Head.Parent, s.Head.ID) }

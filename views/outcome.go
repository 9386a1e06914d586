package views

import (
	"cmp"
	"path"
	"strings"
	"time"
	"unicode"

	"turnfold/replay"
)

// Outcome is one line on how a session stands: what it needs, what it is doing, or what it last said.
type Outcome struct {
	// Lead names the state, and Tone is its class. Both are empty for a plain answer.
	Lead, Tone string
	Text       string
	// Code says that Text is a call.
	Code bool
}

func (o Outcome) String() string { return strings.TrimSpace(o.Lead + " " + o.Text) }

// Outcome is how the session stands at now.
func (e Entry) Outcome(now time.Time) Outcome {
	latest, state := e.Latest, e.state(Clock{now})
	call := strings.NewReplacer(" "+e.Dir+"/", " ", " "+e.Dir+`\`, " ").Replace(latest.Call)
	if e.Dir == "" {
		call = latest.Call
	}
	// A prompt that was dismissed is still open, and only loses its colour.
	tone := when(e.Needs != "", "waiting")
	switch {
	case e.Needs == replay.MayNeedApproval:
		return Outcome{"May need approval:", tone, call, true}
	case state == replay.Waiting && latest.CallOpen && latest.CallKind == string(replay.ToolQuestion):
		return Outcome{"Asks:", tone, call, false}
	case state == replay.Waiting && latest.CallOpen && latest.CallKind == string(replay.ToolPlan):
		return Outcome{"Plan to approve:", tone, call, false}
	case state == replay.Waiting && latest.CallOpen:
		return Outcome{"Needs approval:", tone, call, true}
	case state == replay.Waiting:
		return Outcome{"Waiting for you.", tone, latest.Said, false}
	case e.Needs == replay.NeedsDecision:
		return Outcome{"Asks:", tone, latest.Asks, false}
	case state == replay.Failed:
		return Outcome{"Failed" + cmp.Or(when(latest.Error != "", ":"), "."), "failed", latest.Error, false}
	// A question or a plan that has had its answer is no longer what the agent is at.
	case state == replay.Running && (latest.CallKind == string(replay.ToolQuestion) || latest.CallKind == string(replay.ToolPlan)):
		return Outcome{"", "running", "Working…", false}
	case state == replay.Running:
		return Outcome{"", "running", cmp.Or(call, latest.Said, "Working…"), call != ""}
	}
	lead := map[replay.State]string{
		replay.NoClosing: "No closing message.", replay.Empty: "No answer.", replay.CutOff: "Cut off.", replay.Interrupted: "Interrupted.",
		replay.OutOfReach: "Its machine is away.",
	}[state]
	return Outcome{lead, string(state), cmp.Or(latest.Said, call), latest.Said == "" && call != ""}
}

// todos says how far a running session has got with its list.
func (e Entry) todos(clock Clock) string {
	return when(e.state(clock) == replay.Running && e.Latest.Todos > 0, itoa(e.Latest.Done)+" of "+Count(e.Latest.Todos, "to-do"))
}

// deliveries names the commits and pull requests.
func (e Entry) deliveries() string {
	pulls := when(e.PullRequests > 1, Count(e.PullRequests, "PR"))
	if e.PullRequests == 1 {
		pulls = "PR " + path.Base(e.LastPullRequest)
	}
	return dotted(counted(e.Commits, "commit"), pulls)
}

// monograms tells apart the agents whose names would give another's.
var monograms = map[string]string{"Kilo": "Ki", "Kilo Code": "Ki", "Kiro CLI": "Kr", "Continue": "Cn", "OpenClaw": "Ow"}

// monogram stands for an agent: the capitals of its name, or the ends of its one word.
func monogram(agent string) string {
	if own := monograms[agent]; own != "" {
		return own
	}
	name, _, _ := strings.Cut(strings.TrimSuffix(agent, " CLI"), " (")
	letters := []rune(cmp.Or(name, "?"))
	first := string(unicode.ToUpper(letters[0]))
	if at := strings.IndexFunc(string(letters[1:]), unicode.IsUpper); at >= 0 {
		return first + string([]rune(string(letters[1:])[at:])[0])
	}
	return first + when(len(letters) > 1, string(letters[len(letters)-1]))
}

// ago matches the script, which keeps it up to date.
func (c Clock) ago(millis int64) string {
	switch since := c.Sub(time.UnixMilli(millis)); {
	case since < time.Minute:
		return "now"
	case since < time.Hour:
		return itoa(int(since.Minutes())) + "m"
	case since < 24*time.Hour:
		return itoa(int(since.Hours())) + "h"
	default:
		return itoa(int(since.Hours()/24)) + "d"
	}
}

package replay

import "turnfold/replay/work"

// This file holds what is derived from events and stored beside them.

//msgp:tuple Step FileChange Spend CallRecord Turn Class ModelUsage
//msgp:replace Kind with:string
//msgp:replace ToolKind with:string
//msgp:replace Ending with:string
//msgp:replace TitleRank with:int

// OpenerKind says what started a turn.
type OpenerKind string

// The kinds of opener.
const (
	ByPrompt  OpenerKind = "prompt"
	ByCommand OpenerKind = "command"
	ByShell   OpenerKind = "shell"
	ByTask    OpenerKind = "task"
	ByNothing OpenerKind = "none"
)

// CallStatus is how far a tool call got.
type CallStatus uint8

// The statuses of a call.
const (
	Pending CallStatus = iota
	Asking
	Completed
	CallFailed
	Denied
)

// Step is one thing in a turn: where its events are, and as much about them as
// the rules need. A page can thus lay out a turn before it reads any text.
type Step struct {
	Kind Kind
	// Seq is the position of the step's first event in the session. More lists
	// those that continue, update or answer it.
	Seq  int
	More []int
	// Key is the hash of the event's ID.
	Key       uint64
	At, Until int64
	// Ends says that the agent stopped after this step.
	Ends bool
	// Withheld says that a share leaves the step's content out.
	Withheld bool
	Tool     ToolKind
	Status   CallStatus
	Changes  []FileChange
	// Deeds are the commits, pull requests and checks of a call, or of a command that the user ran.
	Deeds []work.Deed
}

// FileChange sizes what a completed call did to one file.
type FileChange struct {
	Path           string
	Added, Removed int
}

// Turn is an opener and all that followed it. It does not depend on a clock.
type Turn struct {
	// N is the turn's position in the session, and Previous that of the turn it
	// continues from, or -1.
	N, Previous int
	ID          string
	// Before counts the turns that lead up to this one, as the header counts.
	Before int
	// Skipped counts those of them that an excerpt leaves out just before this one.
	Skipped int
	Opener  OpenerKind
	// Label is the start of the opener's text, and Mark the hash of all of it.
	Label string
	Mark  uint64
	// Reply is the hash of the first text that the agent sent.
	Reply uint64
	At    int64
	// Lead holds compactions that came before the session's first opener.
	Lead    []Step
	Openers []Step
	Steps   []Step
	// Outputs is what a local command printed.
	Outputs []Step

	// Command is the slash command's name, as typed.
	Command string
	// Handled says that the harness ran the opener itself.
	Handled bool
	// Aside says that it was typed while the agent was at work on an earlier turn.
	Aside bool
	// Listed and Proven both make a command advertised, unless it is Rejected.
	Listed, Proven, Rejected bool
	// AgentRan says that the turn holds thinking or output.
	AgentRan bool

	Ending Ending
	// EndSeq is the event that gave the Ending.
	EndSeq int
	// Closed says that a later turn has ended this one. Overtaken says that only
	// local commands have followed its unfinished work, so that it may yet go on.
	Closed, Overtaken bool
	Abandoned         bool
	// Doubtful says that the file cannot tell whether the turn was rewound.
	Doubtful bool
}

// Summary is what a list or a header needs of a session.
type Summary struct {
	Title       string
	TitleRank   TitleRank
	Dir, Branch string
	Models      []string
	StartedAt   int64
	// Turns is the header's count. AllTurns includes local and rewound ones.
	Turns, AllTurns int
	Events          int
	// TurnsBefore counts those that an excerpt starts after or skips. Its last turn's number is TurnsBefore + Turns.
	TurnsBefore int
	// Edited says that a call changed a file.
	Edited bool
	// EditedAt is when one last did, if the format has a clock.
	EditedAt int64
	// Added and Removed sum the lines of its edits, but for those of rewound turns.
	Added, Removed int
	// Commits, PullRequests, LastPullRequest and Tests sum up its Work.
	LastPullRequest       string
	Commits, PullRequests int
	Tests                 work.Result
	// Origin tells apart sessions whose ids collide.
	Origin uint64
	// FirstPrompt is the hash of the first opener's text.
	FirstPrompt uint64
	Unknown     int
	// UnknownTypes names the first few kinds of record that the reader did not know.
	UnknownTypes []string
	Damaged      int
	// DamagedLines holds the first few line numbers.
	DamagedLines []int
	// LiveState and QuietState are the last counted turn's state under each clock.
	LiveState, QuietState State
}

// State is how a turn ended, or that it has not.
type State string

// Ledger lists a session's API messages and tool calls, so that history which
// several sessions share can count once.
type Ledger struct {
	// Names holds the names of models, tiers, tools and their kinds, which entries refer to by position.
	Names  []string
	Spends []Spend
	Bills  []Bill
	Calls  []CallRecord
}

// Spend is one API message. A zero Key never matches another.
type Spend struct {
	Key, Payer  uint64
	At          int64
	Model, Tier int
	// Above is the highest of ContextSteps that the prompt was longer than, or 0.
	Above                                                int64
	Input, Output, CacheRead, CacheWrite, CacheWriteHour int64
	Searches                                             int64
	USD                                                  float64
	// Reported says that USD is the whole cost, even if it is zero.
	Reported bool
	// Turn is the position of its turn, or -1 if only its time can tell. Seq is that of its event.
	Turn, Seq int
	// Context is the length of its prompt, or 0 if that is unknown or was another chat's.
	Context int64
}

// CallRecord is one tool call, and where its step is.
type CallRecord struct {
	Key              uint64
	At               int64
	Tool, Turn, Step int
	// Kind is, like Tool, a position in Names.
	Kind         int
	Open, Failed bool
	// Uncalled says that its result has come, and the call itself has not.
	Uncalled bool
}

// Class is all that a price can depend on. Messages of one class are kept as
// one total, which any price table can then price exactly.
type Class struct {
	Model string
	// Reported says that the files gave the cost. The fields below are then empty.
	Reported bool
	Tier     string
	// Above is the highest of ContextSteps that the prompts were longer than, or 0.
	Above int64
	// Day counts the days from 1970 in UTC. It is 0 where the format has no clock.
	Day int64
}

// ModelUsage is the total of one class of messages.
type ModelUsage struct {
	Class
	Tokens   Tokens
	Searches int64
	USD      float64
}

// Progress is what a Builder must remember to go on later, its Ledger aside.
type Progress struct {
	Summary Summary
	// Tip is the turn that the next one continues from.
	Tip int
	// Behind counts the local turns that were opened while the agent was at work on the turn before them.
	Behind int
	// Openers maps each opener's ID to its turn.
	Openers  map[string]int
	Commands []string
	Lead     []Step
	// Edits holds the diffs of calls that have not come back, by call ID.
	Edits map[string][]Diff
	// Sealed condenses the parts of the ledger that have been handed over, and Parts counts them.
	Sealed []Spend
	Parts  int
	// Settled is one more than the last turn that a reported cost paid for whole.
	Settled int
	// Skipped is the next turn's.
	Skipped int
	// Titled says that a prompt, and no mere command, gave the fallback title.
	Titled bool
	// Work follows the commands that may yet deliver something.
	Work work.Tracker
	// TestRuns lists, in order, the runs of tests that no rewind took back.
	TestRuns []work.Finding
	// Early is the newest result that came before its call.
	Early *Event
}

// Usages is a session's usage by class.
type Usages []ModelUsage

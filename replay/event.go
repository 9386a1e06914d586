package replay

import "turnfold/replay/work"

//msgp:tag json
//msgp:replace work.Keeps with:string

// Kind says what an event records. Stored events outlive releases, so the
// values and the field tags in this file never change meaning.
type Kind string

// The kinds of event.
const (
	// Prompt is what the user typed or attached. A leading slash makes it a command.
	Prompt Kind = "prompt"
	// Shell is a command that the user ran. Text has no leading "!".
	Shell Kind = "shell"
	// Task is whatever woke the agent. Text is its summary.
	Task Kind = "task"
	// Rejection says that the harness refused the slash command in Text. It
	// opens a turn unless that command just did. Appended text is arguments.
	Rejection Kind = "rejection"
	// Output is what a local command or a shell command printed.
	Output Kind = "output"

	Message  Kind = "message"
	Thinking Kind = "thinking"
	// Call starts the tool call ID. Joined with Replace, it updates that call.
	Call Kind = "call"
	// Result ends the tool call ID. Text is its output.
	Result Kind = "result"
	// Permission asks whether the call ID may run. Names are the options.
	Permission Kind = "permission"
	// Decision answers a Permission. Text is the option taken.
	Decision Kind = "decision"

	// Note is a status line from the harness. It is never output.
	Note Kind = "note"
	// Compaction marks where history was summarised. Text is the summary.
	Compaction Kind = "compaction"
	// End records an Ending. Text explains a failure.
	End Kind = "end"
	// Rewind goes back to the end of the turn that opener ID started or, with
	// no ID, withdraws the last Count turns.
	Rewind Kind = "rewind"

	// Commands adds Names to the advertised commands or, with Replace, sets them.
	Commands Kind = "commands"
	// Spent reports the tokens of API message ID. Repeats of an ID count once,
	// across sessions too, so an ID must be globally unique or empty. With a
	// Bill in place of a Usage, it reports a running total.
	Spent Kind = "spent"
	// About changes what is known about the session.
	About Kind = "about"

	// Unknown counts a record that the reader does not know. Text names its type.
	Unknown Kind = "unknown"
	// Damaged counts a record that cannot be parsed. Count is its line's number.
	Damaged Kind = "damaged"
	// Dropped is a hidden record, which only the first release stored. No reader sends it.
	Dropped Kind = "dropped"
)

// Join says how an event relates to an earlier one.
type Join string

// The ways to join.
const (
	// Append continues the newest event of the same kind.
	Append Join = "append"
	// Replace overwrites the event with the same ID. A call keeps the fields
	// that its update leaves empty.
	Replace Join = "replace"
)

// Ending is how a turn stopped.
type Ending string

// The endings.
const (
	Clean Ending = "clean"
	// Likely is an end marker that text may still follow. It counts once the
	// next turn opens or the session is quiet.
	Likely Ending = "likely"
	// SentBack means that the agent stopped and a hook made it go on.
	SentBack Ending = "sent_back"
	Stopped  Ending = "stopped"
	Errored  Ending = "errored"
	// Orphaned means that the agent restarted. It is ignored after any other ending.
	Orphaned Ending = "orphaned"
)

// Event is one thing that happened in a session.
type Event struct {
	Kind Kind `json:"kind"`
	// ID names an opener, a message, a call or an API message. An opener's
	// becomes the turn's id, so it must survive a re-read.
	ID string `json:"id,omitempty"`
	// Opener is the ID of the opener that a late event belongs under.
	Opener string `json:"opener,omitempty"`
	// At is in Unix milliseconds, or 0 where the format has no clock.
	At     int64   `json:"at,omitempty"`
	Text   string  `json:"text,omitempty"`
	Images []Image `json:"images,omitempty"`
	Join   Join    `json:"join,omitempty"`

	// MidTurn marks a prompt or task that joins the running turn, if there is one.
	MidTurn bool `json:"mid_turn,omitempty"`
	// Local marks a command that the harness handles itself.
	Local bool `json:"local,omitempty"`
	// Advertised marks a command that the harness recognised.
	Advertised bool `json:"advertised,omitempty"`
	// Final marks a message that the format flags as an answer.
	Final bool `json:"final,omitempty"`
	// Withheld marks an event whose content a share leaves out.
	Withheld bool `json:"withheld,omitempty"`
	// Doubtful marks a Rewind to the very start that may as well be a resume. It withdraws nothing.
	Doubtful bool `json:"doubtful,omitempty"`

	Ending Ending   `json:"ending,omitempty"`
	Names  []string `json:"names,omitempty"`
	Count  int      `json:"count,omitempty"`

	Tool    *Tool     `json:"tool,omitempty"`
	Outcome *Outcome  `json:"outcome,omitempty"`
	Task    *TaskInfo `json:"task,omitempty"`
	Usage   *Usage    `json:"usage,omitempty"`
	Bill    *Bill     `json:"bill,omitempty"`
	Facts   *Facts    `json:"facts,omitempty"`
	// Deeds stand in for the output of a Call or a Shell, where a share leaves that out.
	Deeds []Deed `json:"deeds,omitempty"`
}

// Deed is a commit, a pull request or a run of a check, as the package work found it.
type Deed struct {
	Kind   string `json:"kind"`
	Name   string `json:"name,omitempty"`
	Ref    string `json:"ref,omitempty"`
	Status string `json:"status,omitempty"`
	Tally  string `json:"tally,omitempty"`
	// Dir, Targets and Filter are a check's scope, and Replaces the commit that an amend replaced.
	Dir      string `json:"dir,omitempty"`
	Targets  string `json:"targets,omitempty"`
	Filter   string `json:"filter,omitempty"`
	Replaces string `json:"replaces,omitempty"`
}

// Image is a picture that the transcript embeds. It has no data in a share that leaves it out.
type Image struct {
	Data []byte `json:"data,omitempty"`
	// Key stands in for Data that a Log has left unread. It is never stored.
	Key []byte `json:"-"`
}

// ToolKind picks the view for a call.
type ToolKind string

// The kinds of tool.
const (
	ToolRun      ToolKind = "run"
	ToolRead     ToolKind = "read"
	ToolEdit     ToolKind = "edit"
	ToolSearch   ToolKind = "search"
	ToolWeb      ToolKind = "web"
	ToolTodo     ToolKind = "todo"
	ToolQuestion ToolKind = "question"
	ToolPlan     ToolKind = "plan"
	ToolSubagent ToolKind = "subagent"
	ToolOther    ToolKind = "other"
)

// Tool is what a call asked for.
type Tool struct {
	// Name is the agent's own name for the tool.
	Name string   `json:"name,omitempty"`
	Kind ToolKind `json:"kind,omitempty"`
	// Target is the command, path, pattern, URL or task that the call acts on.
	Target string `json:"target,omitempty"`
	// Purpose is the agent's description of the call.
	Purpose string `json:"purpose,omitempty"`
	// Body is Markdown: a plan, or a subagent's prompt.
	Body string `json:"body,omitempty"`
	// Input holds the arguments that no other field does, usually as JSON.
	Input     string     `json:"input,omitempty"`
	Diffs     []Diff     `json:"diffs,omitempty"`
	Todos     []Todo     `json:"todos,omitempty"`
	Questions []Question `json:"questions,omitempty"`
	// Dir is the folder that a command started in. It may be relative to the session's, or left out if it is the same.
	// A Shell event has a Tool for this alone.
	Dir string `json:"dir,omitempty"`
	// Keeps marks a shell that stays where the last command left it, in a format that does not say where that is.
	Keeps work.Keeps `json:"keeps,omitempty"`
	// NoResult marks a call that is complete without a Result.
	NoResult bool `json:"no_result,omitempty"`
}

// Diff is a change to one file: either Patch, or Old and New.
type Diff struct {
	Path string `json:"path"`
	// Patch is unified hunks without file headers. A hunk may start with a
	// bare "@@" where line numbers are unknown.
	Patch string `json:"patch,omitempty"`
	Old   string `json:"old,omitempty"`
	New   string `json:"new,omitempty"`
	// Whole says that Old and New start at the file's first line.
	Whole bool `json:"whole,omitempty"`
}

// Todo is one item of a to-do list.
type Todo struct {
	Text string `json:"text"`
	// Status is "completed", "in_progress", or anything else for pending.
	Status string `json:"status,omitempty"`
}

// Question is one thing that the agent asked the user.
type Question struct {
	Text    string   `json:"text"`
	Options []Option `json:"options,omitempty"`
}

// Option is an answer on offer.
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// Outcome details a Result, a Decision or an Output. Nil means success.
type Outcome struct {
	Failed bool `json:"failed,omitempty"`
	// Denied means that the user or a policy refused. It counts as failed.
	Denied   bool `json:"denied,omitempty"`
	ExitCode int  `json:"exit_code,omitempty"`
	// Background means that the work was only launched.
	Background bool `json:"background,omitempty"`
	// Job is the id by which later calls ask after that work, and report its exit code as their own.
	Job string `json:"job,omitempty"`
	// Diffs are the changes as applied. They replace the call's.
	Diffs   []Diff   `json:"diffs,omitempty"`
	Answers []Answer `json:"answers,omitempty"`
	// Subagent is the Head.ID of the session that the call started.
	Subagent string `json:"subagent,omitempty"`
}

// Answer is the user's reply to the Question with the same text.
type Answer struct {
	Question string `json:"question"`
	Text     string `json:"text"`
}

// TaskInfo details a Task.
type TaskInfo struct {
	// Source says what woke the agent: "Background task", "Message from alice".
	Source string `json:"source,omitempty"`
	// Status is "completed", "failed", "killed", "stopped" or empty.
	Status string `json:"status,omitempty"`
	// CallID names the call that started the task.
	CallID string `json:"call_id,omitempty"`
	Result string `json:"result,omitempty"`
}

// Usage is what one API message cost.
type Usage struct {
	Model  string `json:"model,omitempty"`
	Tokens Tokens `json:"tokens"`
	// USD is the cost where the file gives one.
	USD float64 `json:"usd,omitempty"`
	// Settles says that USD also pays for the session's messages that give no
	// cost, up to the end of this turn. A cost with no tokens always does.
	Settles bool `json:"settles,omitempty"`
	// Tier is the speed that was paid for, such as "fast" or "flex". Empty is standard.
	Tier string `json:"tier,omitempty"`
	// Searches counts the web searches that the provider ran and charges for.
	Searches int64 `json:"searches,omitempty"`
	// Summed says that Tokens adds up several requests, so that it does not show
	// how long a prompt was. Context is then the longest, if that is known.
	Summed  bool  `json:"summed,omitempty"`
	Context int64 `json:"context,omitempty"`
	// Payer names the session whose Bill would include this message.
	Payer string `json:"payer,omitempty"`
	// Delegated marks messages that a session or an excerpt pays for and does not show, such as a subagent's.
	Delegated bool `json:"delegated,omitempty"`
}

// Bill is an agent's own running total. It includes the Payer's messages of
// that time, whichever session they are in, and requests that no file shows.
type Bill struct {
	Payer string `json:"payer"`
	// Since is when the count began. A resumed or forked session that goes on
	// counting from an earlier bill keeps that bill's Since.
	Since  int64   `json:"since"`
	Until  int64   `json:"until"`
	Models []Usage `json:"models,omitempty"`
}

// Tokens counts tokens by the rate that they are billed at. No field includes another.
type Tokens struct {
	Input          int64 `json:"input,omitempty"`
	Output         int64 `json:"output,omitempty"`
	CacheRead      int64 `json:"cache_read,omitempty"`
	CacheWrite     int64 `json:"cache_write,omitempty"`
	CacheWriteHour int64 `json:"cache_write_hour,omitempty"`
}

// TitleRank orders titles. The newest of the highest rank wins.
type TitleRank int

// The ranks, lowest first. The first prompt ranks below them all.
const (
	TitleSummarised TitleRank = iota + 1
	TitleGenerated
	TitleChosen
)

// Facts is the payload of About. Empty fields change nothing.
type Facts struct {
	Title     string    `json:"title,omitempty"`
	TitleRank TitleRank `json:"title_rank,omitempty"`
	Dir       string    `json:"dir,omitempty"`
	Branch    string    `json:"branch,omitempty"`
	Model     string    `json:"model,omitempty"`
	// TurnsBefore counts the turns that come before an excerpt's first, which keeps its number.
	TurnsBefore int `json:"turns_before,omitempty"`
	// TurnsSkipped counts those that it leaves out just before its next one.
	TurnsSkipped int `json:"turns_skipped,omitempty"`
}

// Surface is the kind of chat that a session is.
type Surface string

// The surfaces.
const (
	Main     Surface = "main"
	Subagent Surface = "subagent"
	Quick    Surface = "quick"
	Config   Surface = "config"
)

// Head identifies a session. A reader may fill it in as it goes.
type Head struct {
	// ID is the agent's own id, unique within one file.
	ID string `json:"id"`
	// Agent is a stable slug, and AgentName the name that people know.
	Agent     string  `json:"agent"`
	AgentName string  `json:"agent_name,omitempty"`
	Surface   Surface `json:"surface"`
	// Parent is the ID of the session that started this one, and CallID the call that did.
	Parent string `json:"parent,omitempty"`
	CallID string `json:"call_id,omitempty"`
	// Leaf is the id of the newest record, by which another file can title this session.
	Leaf string `json:"leaf,omitempty"`
	// Relayed marks a chat as it was kept by a program that drove the agent.
	// Originals are the ids that the agent's own files may have it under.
	Relayed   bool     `json:"relayed,omitempty"`
	Originals []string `json:"originals,omitempty"`
	// UpdatedAt is the time of the newest record, noise included.
	UpdatedAt int64 `json:"updated_at,omitempty"`
	// FrozenAt is the clock of a snapshot or an export.
	FrozenAt int64 `json:"frozen_at,omitempty"`
	// Activity is what the agent itself last said it was doing, if it did.
	Activity Activity `json:"activity,omitempty"`
	// Files is set for a chat that went on in a new file. It counts the files that were read.
	Files int `json:"files,omitempty"`
	// Streamed marks what a run printed, which holds less than the agent's own file of the chat.
	Streamed bool `json:"streamed,omitempty"`
	// InEditor marks a chat that only its editor can open again, and no command.
	InEditor bool `json:"in_editor,omitempty"`
	// ResumeID is what the agent resumes the chat by, where that is not its ID.
	ResumeID string `json:"resume_id,omitempty"`
	// Sharing is set on an excerpt that its owner has added something to.
	Sharing *Sharing `json:"sharing,omitempty"`
}

// Sharing is what the owner of a share adds for its reader.
type Sharing struct {
	// From is the owner's name, as the owner gave it.
	From string `json:"from,omitempty"`
	Note string `json:"note,omitempty"`
	// Outputs lists the positions of the results that are shared, though others are not.
	Outputs []int `json:"outputs,omitempty"`
}

// Activity is an agent's own account of a session, which wins over the clock.
type Activity string

// The activities.
const (
	Busy Activity = "busy"
	// Blocked means that it cannot go on until the user answers.
	Blocked Activity = "blocked"
	Idle    Activity = "idle"
	Gone    Activity = "gone"
	// Away means that it was at work when its machine was last heard from.
	Away Activity = "away"
)

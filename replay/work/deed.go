package work

// This file holds what is stored with a session's turns.

//msgp:tuple Deed Finding Place Scope
//msgp:replace Keeps with:string

// Kind says what a Deed is.
type Kind string

// The kinds of deed. The last three are checks, and Lint covers type checks.
const (
	Commit      Kind = "commit"
	PullRequest Kind = "pull_request"
	Test        Kind = "test"
	Lint        Kind = "lint"
	Build       Kind = "build"
)

// Result is how a check ended. It is empty where that is unknown.
type Result string

// The results.
const (
	Passed Result = "passed"
	Failed Result = "failed"
)

// Deed is a commit, a pull request or one run of a check.
type Deed struct {
	Kind Kind
	// Name is a commit's subject, a pull request's title, or a check's command without its arguments.
	Name string
	// Ref is a pull request's URL or a commit's hash, which is empty until git prints it.
	Ref    string
	Result Result
	// Tally is a check's own count, such as "2 failed, 66 passed".
	Tally string
	Scope Scope
	// Replaces is the hash of the session's commit that this one amended.
	Replaces string
}

// Scope is what a run of a check was limited to. Its zero value is everything in the session's folder.
type Scope struct {
	// Targets are its files, packages or tests, and Filter its options that pick among them, both joined by spaces.
	Dir, Targets, Filter string
}

// Tip is the newest commit, which an amend would replace. Its branch and folder may be unknown.
type Tip struct{ Ref, Branch, Dir string }

// Place is a call's position among its session's turns and steps.
type Place struct{ Turn, Step int }

// Finding is a deed and the call that did it.
type Finding struct {
	Place Place
	Deed  Deed
}

// Exit is how a command ended.
type Exit struct {
	// Known says that Code holds.
	Known bool
	Code  int
	// Running says that more output may follow, and Ended that it was not cut short, though it has no code.
	Running, Ended bool
}

// Run is a call whose result has yet to be read.
type Run struct {
	Place Place
	// Key is the hash of the call's ID.
	Key              uint64
	Command, Purpose string
	// Dir is where it starts. Carried says that only an earlier command tells so.
	Dir     string
	Carried bool
	Keeps   Keeps
	// OnlyHashes says that it matters only if a commit is still unnamed.
	OnlyHashes bool
	// Job is what later calls name a background run by. Polled says that they report its exit code as their own.
	Job    string
	Polled bool
	// Output and Exit are what has been heard of a background run so far.
	Output string
	Exit   Exit
}

// Poll is a call that asks after a background run.
type Poll struct {
	Place, Run Place
	// Direct says that it asks the agent's harness, and does not just read a log.
	Direct bool
}

// Unnamed is a commit that was made without its hash being printed.
type Unnamed struct {
	Place        Place
	Subject, Dir string
	// Head says that no later command has moved HEAD.
	Head   bool
	Amends bool
}

// Tracker follows one session's calls. Its zero value is ready.
type Tracker struct {
	Runs, Background []Run
	Polls            []Poll
	Unnamed          []Unnamed
	// Refs holds the newest hashes and URLs, so that each counts once.
	Refs []string
	Tip  Tip
	// Root is the session's folder, and Dir where a shell that keeps its folder was left.
	Root, Dir string
}

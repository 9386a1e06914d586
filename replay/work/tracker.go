package work

import (
	"cmp"
	"slices"
	"strings"
)

// These bound what a Tracker remembers. The oldest goes first.
const (
	maxRuns       = 64
	maxBackground = 8
	maxUnnamed    = 16
	maxRefs       = 128
)

// Call is what a tool call asked for.
type Call struct {
	Place Place
	Key   uint64
	// Tool is the tool's name, and Target its command or whatever else it acts on.
	Tool, Target, Purpose string
	// Shell says that Target is a command, and Opaque that the tool is of no known kind.
	Shell, Opaque bool
	// Dir is the folder that a command started in, if the call says.
	Dir   string
	Keeps Keeps
}

// Return is what a tool call gave back.
type Return struct {
	Output string
	// Unrecorded says that the output is not at hand, which differs from there being none.
	Unrecorded bool
	Exit       Exit
	// Denied says that the call never ran.
	Denied bool
	// Job names a background run, where Output does not.
	Job string
}

// AddTo adds the deed to its call's. It takes the place of an earlier account, unless that knew more.
func (d Deed) AddTo(deeds []Deed) []Deed {
	at := slices.IndexFunc(deeds, func(earlier Deed) bool {
		return earlier.Kind == d.Kind && (d.IsCheck() || earlier.Name == d.Name && (earlier.Ref == "" || d.Ref == ""))
	})
	if at < 0 {
		return append(deeds, d)
	}
	if d.Ref != "" || d.Result != "" {
		deeds[at] = d
	}
	return deeds
}

// IsCheck says whether the deed is a run of tests, lint or a build.
func (d Deed) IsCheck() bool { return d.Kind != Commit && d.Kind != PullRequest }

// Called notes a call, or an update to it.
func (t *Tracker) Called(call Call) {
	t.notePoll(call)
	run, yield := Run{Place: call.Place, Key: call.Key, Purpose: call.Purpose, Dir: call.Dir, Keeps: call.Keeps}, nothing
	switch {
	case call.Opaque && opensPullRequest(call.Tool):
		run.Command, yield = pullRequestTool, anything
	case call.Shell:
		run.Command = abridge(call.Target)
		yield = prospectOf(run.Command)
		if call.Keeps != "" && containsAny(run.Command, "cd ", "pushd ", "popd") {
			yield = anything
		}
	}
	// An update leaves out what has not changed.
	if earlier, updates := take(&t.Runs, func(run Run) bool { return run.Place == call.Place }); updates {
		run.Dir = cmp.Or(run.Dir, earlier.Dir)
		if yield == nothing {
			earlier.Dir = run.Dir
			t.Runs = append(t.Runs, earlier)
		}
	}
	if yield == nothing {
		return
	}
	run.OnlyHashes = yield == hashes
	t.Runs = appendBounded(t.Runs, run, maxRuns)
}

// Returned reads a call's result.
func (t *Tracker) Returned(place Place, result Return) []Finding {
	found := t.polled(place, result)
	here := func(run Run) bool { return run.Place == place }
	run, waiting := take(&t.Runs, here)
	if !waiting {
		run, waiting = take(&t.Background, here)
	}
	if !waiting || result.Denied || run.OnlyHashes && len(t.Unnamed) == 0 {
		return found
	}
	if run.Keeps != "" && run.Dir == "" {
		run.Dir, run.Carried = t.Dir, t.Dir != ""
	}
	if result.Exit.Running {
		t.await(run, result)
	}
	return append(found, t.read(run, result)...)
}

func (t *Tracker) read(run Run, result Return) []Finding {
	if run.Command == pullRequestTool {
		return t.fresh(run.Place, nil, toolPullRequest(result))
	}
	script := parse(run.Command)
	found := t.commits(run.Place, script, result)
	found = t.fresh(run.Place, found, pullRequests(script, result))
	for _, deed := range t.checks(run, script, result) {
		found = append(found, Finding{run.Place, deed})
	}
	t.stay(run, script, result)
	return found
}

// fresh adds those of the deeds that have not been seen before.
func (t *Tracker) fresh(place Place, found []Finding, deeds []Deed) []Finding {
	for _, deed := range deeds {
		if !t.seen(deed) {
			deed.Ref, deed.Name = strings.Clone(deed.Ref), shorten(deed.Name)
			t.Refs = appendBounded(t.Refs, deed.Ref, maxRefs)
			found = append(found, Finding{place, deed})
		}
	}
	return found
}

func (t *Tracker) seen(deed Deed) bool {
	return slices.ContainsFunc(t.Refs, func(ref string) bool {
		// git abbreviates a hash to different lengths.
		return ref == deed.Ref || deed.Kind == Commit && (strings.HasPrefix(ref, deed.Ref) || strings.HasPrefix(deed.Ref, ref))
	})
}

func take[T any](list *[]T, wanted func(T) bool) (item T, found bool) {
	at := slices.IndexFunc(*list, wanted)
	if at < 0 {
		return item, false
	}
	item = (*list)[at]
	*list = slices.Delete(*list, at, at+1)
	return item, true
}

func appendBounded[T any](list []T, item T, limit int) []T {
	return append(list[max(len(list)-limit+1, 0):], item)
}

package aider

import (
	"regexp"
	"strconv"
	"strings"

	"turnfold/replay"
)

const thinkingTag = "thinking-content-"

var commitLine = regexp.MustCompile(`^[0-9a-f]{7,40} `)

// turn is what is held back until the next prompt.
type turn struct {
	// reply is sent after the edits and commands that Aider takes from it, since it is also the answer.
	reply string
	// said gathers Aider's own lines.
	said []string
	// edits has the ids of those since the last commit.
	edits []string
	// usage waits for its cost, which may be on the next line.
	usage  replay.Usage
	ending replay.Ending
	cause  string
	// local says that Aider has handled the prompt by itself so far.
	local bool
	// repeats is the text that Aider will record again.
	repeats string
}

func (r *run) answer(text string) {
	r.flush()
	if rest, thinks := strings.CutPrefix(text, "<"+thinkingTag); thinks {
		suffix, rest, _ := strings.Cut(rest, ">")
		var thinking string
		thinking, text, _ = strings.Cut(rest, "</"+thinkingTag+suffix+">")
		r.Say(replay.Thinking, strings.TrimSpace(thinking))
	}
	r.reply, r.local, r.repeats = strings.TrimSpace(text), false, ""
	// Older versions count no tokens, and record a reply only once it is over.
	if r.ending != replay.Stopped {
		r.ending = replay.Clean
	}
}

// hear reads one of Aider's own lines.
func (r *run) hear(line string) {
	switch first, rest, _ := strings.Cut(line, " "); {
	case line == "":
	case strings.HasPrefix(line, usagePrefix):
		r.emitUsage()
		r.usage, r.ending, r.local = replay.Usage{Model: r.model, Tokens: tokensIn(rest), USD: costIn(rest)}, replay.Clean, false
	case first == "Cost:":
		r.usage.USD = costIn(line)
	case first == cancelPrefix:
		// After an answer, it is how the user leaves.
		if r.ending == "" && !r.local {
			r.ending = replay.Stopped
		}
	case strings.HasPrefix(line, errorPrefix):
		r.ending, r.cause = replay.Errored, line
	case strings.HasPrefix(line, "Applied edit to "):
		path := strings.TrimPrefix(line, "Applied edit to ")
		r.edits = append(r.edits, r.call(editOf(path, editsTo(path, r.reply)...)))
	case first == "Commit" && !r.local && commitLine.MatchString(rest):
		r.commit(rest)
	case first == "Running" && !r.local:
		r.call(&replay.Tool{Name: "shell", Kind: replay.ToolRun, Target: rest})
	default:
		r.said = append(r.said, line)
	}
}

func editOf(path string, diffs ...replay.Diff) *replay.Tool {
	return &replay.Tool{Name: "edit", Kind: replay.ToolEdit, Target: path, Diffs: diffs}
}

// commit reads a hash and a subject. /undo removes a commit together with its edits.
func (r *run) commit(line string) {
	hash, subject, _ := strings.Cut(line, " ")
	tool := &replay.Tool{Name: "commit", Kind: replay.ToolOther, Target: subject}
	if r.undone[hash] {
		own := r.call(tool)
		for _, id := range append(r.edits, own) {
			r.Result(id, "Taken back with /undo.", replay.Outcome{Denied: true})
		}
	} else {
		r.call(tool, replay.Deed{Kind: "commit", Name: subject, Ref: hash})
	}
	r.edits = nil
}

// undoneIn lists the hashes of the commits that a run has removed.
func undoneIn(run string) map[string]bool {
	undone := map[string]bool{}
	for _, rest := range strings.Split(run, "\n> Removed: ")[1:] {
		hash, _, _ := strings.Cut(rest, " ")
		undone[hash] = true
	}
	return undone
}

func (r *run) call(tool *replay.Tool, deeds ...replay.Deed) (id string) {
	r.tell()
	r.calls++
	id, tool.NoResult = "call-"+strconv.Itoa(r.calls), true
	r.Emit(replay.Event{Kind: replay.Call, ID: id, Tool: tool, Deeds: deeds})
	return id
}

// tell sends Aider's own lines so far.
func (r *run) tell() {
	said := strings.Join(r.said, "\n")
	switch r.said = nil; {
	case r.local:
		r.Say(replay.Output, said)
	case strings.Contains(said, mismatchHeading):
		r.Say(replay.Note, said)
		applied, failed := sortBlocks(r.reply, said)
		for _, diff := range applied {
			r.edits = append(r.edits, r.call(editOf(diff.Path, diff)))
		}
		for _, diff := range failed {
			r.Result(r.call(editOf(diff.Path, diff)), "The text to replace is not in the file.", replay.Outcome{Failed: true})
		}
	default:
		r.Say(replay.Note, said)
	}
}

// emitUsage dates usage by the run's start, the only time that is known.
func (r *run) emitUsage() {
	if usage := r.usage; usage.Tokens.Total() > 0 {
		r.Emit(replay.Event{Kind: replay.Spent, At: r.start, Usage: &usage})
	}
	r.usage = replay.Usage{}
}

func (r *run) flush() {
	r.emitUsage()
	r.tell()
	r.Say(replay.Message, r.reply)
	r.reply = ""
}

func (r *run) closeTurn() {
	r.flush()
	if r.ending == replay.Errored {
		r.Fail(r.cause)
	} else if r.ending != "" {
		r.End(r.ending)
	}
	r.turn = turn{}
}

// tokensIn reads figures such as "2.5k sent, 1k cache hit, 16 received. Cost: …", where those sent include the cache's.
func tokensIn(report string) (tokens replay.Tokens) {
	report, _, _ = strings.Cut(report, " Cost:")
	for item := range strings.SplitSeq(strings.TrimSuffix(report, "."), ", ") {
		figure, name, _ := strings.Cut(item, " ")
		figure, inThousands := strings.CutSuffix(strings.ReplaceAll(figure, ",", ""), "k")
		if inThousands {
			figure += "e3"
		}
		count, _ := strconv.ParseFloat(figure, 64)
		switch name {
		case "sent":
			tokens.Input = int64(count)
		case "received":
			tokens.Output = int64(count)
		case "cache hit":
			tokens.CacheRead = int64(count)
		case "cache write":
			tokens.CacheWrite = int64(count)
		}
	}
	tokens.Input = max(tokens.Input-tokens.CacheRead-tokens.CacheWrite, 0)
	return tokens
}

func costIn(report string) float64 {
	_, rest, _ := strings.Cut(report, "Cost: $")
	figure, _, _ := strings.Cut(rest, " ")
	cost, _ := strconv.ParseFloat(figure, 64)
	return cost
}

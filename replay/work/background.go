package work

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const (
	// keptOutput is how much of a background run's output is remembered.
	keptOutput = 8 << 10
	// distinctJob is the length from which a job's id is not found in a path or a command by chance.
	distinctJob = 6
)

// wordAfter finds what follows the first of the labels that text holds. Harnesses tell the model of a background run in words.
func wordAfter(text string, labels ...string) string {
	for _, label := range labels {
		if _, rest, found := strings.Cut(text, label); found {
			return rest[:strings.IndexAny(rest+" ", " \n.,)>")]
		}
	}
	return ""
}

func exitAfter(text string, labels ...string) Exit {
	code, err := strconv.Atoi(wordAfter(text, labels...))
	return Exit{Known: err == nil, Code: code}
}

// reportedExit reads the fields above a job's output, or the note in angle brackets below it.
func reportedExit(output string) Exit {
	fields, _, _ := strings.Cut(output[:min(len(output), 256)], "output:")
	note := strings.TrimSpace(output)
	if note = note[strings.LastIndexByte(note, '\n')+1:]; strings.HasPrefix(note, "<") && strings.HasSuffix(note, ">") {
		fields = note
	}
	return exitAfter(fields, "exit_code: ", "with exit code ")
}

// unnumbered takes off the line numbers that a tool which reads files adds.
func unnumbered(output string) string {
	var plain strings.Builder
	for line := range strings.Lines(output) {
		rest := strings.TrimLeft(line, " 0123456789")
		if strings.HasPrefix(rest, "→") || strings.HasPrefix(rest, "\t") {
			line = strings.TrimPrefix(rest, "→")
		}
		plain.WriteString(line)
	}
	return plain.String()
}

func (t *Tracker) await(run Run, launch Return) {
	run.Job, run.Polled, run.Exit = strings.Clone(launch.Job), launch.Job != "", launch.Exit
	run.Command, run.Purpose, run.Dir = strings.Clone(run.Command), strings.Clone(run.Purpose), strings.Clone(run.Dir)
	// It has a shell of its own.
	run.Keeps = ""
	run.Output = strings.Clone(tail(launch.Output, keptOutput))
	if !run.Polled {
		run.Job = wordAfter(run.Output, "with ID: ", "shellId: ", "PID: ")
	}
	t.Background = appendBounded(t.Background, run, maxBackground)
}

func (t *Tracker) notePoll(call Call) {
	for _, run := range slices.Backward(t.Background) {
		if run.Job == "" || !strings.Contains(call.Target, run.Job) {
			continue
		}
		direct := call.Opaque && slices.Contains(strings.Fields(call.Target), run.Job)
		if direct && !containsAny(strings.ToLower(call.Tool), "kill", "stop") || !direct && len(run.Job) >= distinctJob {
			t.Polls = appendBounded(t.Polls, Poll{Place: call.Place, Run: run.Place, Direct: direct}, maxBackground)
			return
		}
	}
}

// polled reads a call's result as news of the background run that it asked after.
func (t *Tracker) polled(place Place, result Return) []Finding {
	poll, isPoll := take(&t.Polls, func(poll Poll) bool { return poll.Place == place })
	at := slices.IndexFunc(t.Background, func(run Run) bool { return run.Place == poll.Run })
	if !isPoll || at < 0 || result.Denied {
		return nil
	}
	run, output := &t.Background[at], tail(result.Output, keptOutput)
	if !poll.Direct {
		return t.hear(run, unnumbered(output))
	}
	exit := result.Exit
	if !run.Polled {
		exit = reportedExit(result.Output)
	}
	if exit.Known {
		run.Exit = exit
	}
	return t.hear(run, output)
}

// Notice is a harness's word that a background task is over.
type Notice struct {
	// Key is the hash of the ID of the call that started it, or 0.
	Key             uint64
	Summary, Output string
	// Status is "completed", "failed", or anything else if it was stopped.
	Status string
}

// Notified reads the end of a background run.
func (t *Tracker) Notified(notice Notice) []Finding {
	for i := range slices.Backward(t.Background) {
		run := &t.Background[i]
		if !notice.concerns(run) {
			continue
		}
		code, ended := map[string]int{"completed": 0, "failed": 1}[notice.Status]
		if ended {
			run.Exit = Exit{Known: true, Code: cmp.Or(exitAfter(notice.Summary, "exit code ").Code, code)}
		}
		return t.hear(run, tail(notice.Output, keptOutput))
	}
	return nil
}

func (n Notice) concerns(run *Run) bool {
	if n.Key != 0 {
		return n.Key == run.Key
	}
	name := cmp.Or(run.Purpose, run.Command)
	return run.Exit.Running && (n.Summary == name || strings.Contains(n.Summary, `"`+name+`"`))
}

// hear judges a background run again. It stays on the list, since its exit code and its output come in either order.
func (t *Tracker) hear(run *Run, output string) []Finding {
	run.Output = strings.Clone(tail(run.Output+"\n"+tail(output, keptOutput), keptOutput))
	return t.read(*run, Return{Output: run.Output, Exit: run.Exit, Unrecorded: true})
}

package work

import (
	"cmp"
	"regexp"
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

// Harnesses tell the model of a background run in words.
var (
	jobName      = regexp.MustCompile(`(?:\bID|shellId|PID):? ([\w-]+)`)
	exitReport   = regexp.MustCompile(`(?i)exit[ _]code:? (\d+)`)
	stopsJob     = regexp.MustCompile(`(?i)kill|stop`)
	lineNumbers  = regexp.MustCompile(`(?m)^ *\d+(→|\t)`)
	statusReport = regexp.MustCompile(`(?m)\A(?:\w+: .*\n)*?exit_code: (\d+)$|^<.* exit code (\d+)>\s*\z`)
)

func (t *Tracker) await(run Run, launch Return) {
	run.Job, run.Polled, run.Exit = strings.Clone(launch.Job), launch.Job != "", launch.Exit
	run.Command, run.Purpose = strings.Clone(run.Command), strings.Clone(run.Purpose)
	run.Output = strings.Clone(tail(launch.Output, keptOutput))
	if match := jobName.FindStringSubmatch(tail(run.Output, 1<<10)); match != nil && !run.Polled {
		run.Job = match[1]
	}
	t.Background = appendBounded(t.Background, run, maxBackground)
}

func (t *Tracker) notePoll(call Call) {
	for _, run := range slices.Backward(t.Background) {
		if run.Job == "" || !strings.Contains(call.Target, run.Job) {
			continue
		}
		direct := call.Opaque && slices.Contains(strings.Fields(call.Target), run.Job)
		if direct && !stopsJob.MatchString(call.Tool) || !direct && len(run.Job) >= distinctJob {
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
		return t.hear(run, lineNumbers.ReplaceAllString(output, ""))
	}
	start := result.Output[:min(len(result.Output), 1<<9)]
	if match := statusReport.FindStringSubmatch(start + "\n" + tail(output, 1<<9)); match != nil {
		code, _ := strconv.Atoi(match[1] + match[2])
		run.Exit = Exit{Known: true, Code: code}
	} else if run.Polled && result.Exit.Known {
		run.Exit = result.Exit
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
		if match := exitReport.FindStringSubmatch(notice.Summary); match != nil {
			code, _ = strconv.Atoi(match[1])
		}
		if ended {
			run.Exit = Exit{Known: true, Code: code}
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
	run.Output = strings.Clone(tail(run.Output+"\n"+output, keptOutput))
	return t.read(*run, Return{Output: run.Output, Exit: run.Exit, Unrecorded: true})
}

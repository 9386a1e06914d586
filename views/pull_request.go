package views

import (
	"cmp"
	"slices"
	"strings"

	"turnfold/replay"
	"turnfold/replay/work/netdiff"
	"turnfold/views/markup"
)

// These keep the description near 2 KB.
const (
	askedBytes, outcomeBytes, lineBytes = 400, 700, 90
	laterPrompts, listedInRequest       = 3, 5
	// A shorter prompt is on the order of "go ahead".
	tellingPrompt = 30
)

// PullRequest describes the session in Markdown. The link may be empty.
func (e Export) PullRequest(link string) string {
	renderer := e.markdown(e.Played, nil).Renderer
	var turns []replay.Layout
	for _, turn := range e.Turns {
		if turn.Counts() && !turn.Doubtful {
			turns = append(turns, turn.LayOut(renderer.Display))
		}
	}
	delivered := e.Work()
	commits := slices.Concat(delivered.Commits, subagentsCommits(e.Played, hashesOf(delivered.EveryCommit)))
	var blocks []string
	for _, section := range [][2]string{
		{"Asked", renderer.asked(turns)}, {"Outcome", renderer.outcome(turns)},
		{"Commits", commitList(commits)}, {"Checks", checkList(delivered.Checks, listedInRequest, literalLine)},
	} {
		if section[1] != "" {
			blocks = append(blocks, "### "+section[0], strings.TrimRight(section[1], "\n"))
		}
	}
	facts := dotted(changedLines(netdiff.Changes(e.Played)), Count(e.Summary.Turns, "turn")+" with "+literalLine(agentName(&e.Session)))
	return strings.Join(append(blocks, dotted(facts, when(link != "", "[The whole chat](<"+link+">)"))), "\n\n") + "\n"
}

// asked quotes the first prompt, and lists some of those that steered the work after it.
func (s *Renderer) asked(turns []replay.Layout) string {
	var prompts []string
	for _, r := range turns {
		if r.Opener != replay.ByPrompt && r.Opener != replay.ByCommand {
			continue
		}
		prompt := strings.TrimSpace(printable(s.content(placeOf(r.Turn, "o", 0)).Text))
		if len(prompt) >= tellingPrompt || prompt != "" && (len(prompts) == 0 || edited(r)) {
			prompts = append(prompts, prompt)
		}
	}
	if len(prompts) == 0 {
		return ""
	}
	return blockQuote(shortened(prompts[0], askedBytes)) + "\n\n" + bullets(prompts[1:], laterPrompts, literalLine)
}

func edited(r replay.Layout) bool { return factsOf(r.Turn).firstEdit >= 0 }

// outcome is the answer that followed the last edit, since later turns are mostly about pushing it. How the chat ended comes after.
func (s *Renderer) outcome(turns []replay.Layout) string {
	if len(turns) == 0 {
		return ""
	}
	var answer *replay.Layout
	last, unreported := &turns[len(turns)-1], true
	anyEdit := slices.ContainsFunc(turns, edited)
	for i, r := range turns {
		unreported = unreported || edited(r) || !anyEdit
		if unreported && r.State == replay.Answered {
			answer, unreported = &turns[i], false
		}
	}
	var parts []string
	if answer != nil {
		parts = append(parts, markup.Inert(shortened(printable(answer.ClosingText(s.contents())), outcomeBytes)))
	}
	if last != answer {
		ending := cmp.Or(s.endingNow(last), s.gist(last))
		parts = append(parts, "*Last turn:* "+markup.Literal(printable(ending)))
	}
	return strings.Join(parts, "\n\n")
}

func commitList(commits []replay.Delivery) string {
	return bullets(commits, listedInRequest, func(commit replay.Delivery) string {
		return literalLine(refName(commit.Deed) + " " + commit.Name)
	})
}

func checkList(checks []replay.Check, most int, escape func(string) string) string {
	return bullets(checksByLastRun(checks), most, func(check rankedCheck) string {
		tally := lastJudged(check.Check).Tally
		return escape(check.Name) + ": **" + resultName(check.Last) + "**" + when(tally != "", " ("+escape(tally)+")") +
			when(check.EditsSince, ", edits since") + when(len(check.Runs) > 1, " · "+runCounts(*check.Check))
	})
}

func changedLines(changes []replay.FileChange) string {
	added, removed := 0, 0
	for _, change := range changes {
		added, removed = added+change.Added, removed+change.Removed
	}
	return when(len(changes) > 0, Count(len(changes), "file")+" edited, +"+grouped(added)+" −"+grouped(removed))
}

func bullets[T any](items []T, most int, line func(T) string) (list string) {
	for i, item := range items {
		if i == most && len(items) > most+1 {
			return list + "- and " + itoa(len(items)-most) + " more\n"
		}
		list += "- " + line(item) + "\n"
	}
	return list
}

func literalLine(text string) string {
	return markup.Literal(shortened(replay.Label(printable(text)), lineBytes))
}

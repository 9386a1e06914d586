package views

import (
	"strings"

	"turnfold/replay"
	"turnfold/replay/work"
	"turnfold/store/why"
)

const quoteBytes = 400

// Origins answers the question of what made a file, a line, a commit or a pull request.
type Origins struct {
	why.Answer
	// Next is the address of the sessions that follow, or "".
	Query, Next string
}

// Labelled is a line of text and what it is.
type Labelled struct{ Label, Text string }

// Deed words what a hit's step did.
func Deed(hit why.Hit) string {
	switch {
	case writesLine(hit):
		return string(hit.Link) + " this line" + when(hit.Path != "", " of "+hit.Path)
	case hit.Path != "":
		return string(hit.Link) + " " + hit.Path + " +" + grouped(hit.Added) + " −" + grouped(hit.Removed)
	}
	return strings.Join(strings.Fields(string(hit.Link)+" "+hit.ShortRef()+" "+hit.Name), " ")
}

func writesLine(hit why.Hit) bool { return hit.Link == why.Wrote || hit.Link == why.Moved }

// HitPlace words where a hit is in its listed session.
func HitPlace(match why.Match, hit why.Hit) string {
	place := when(hit.Number > 0, "turn "+itoa(hit.Number)+", ") + when(hit.Doer != match.Session, "a subagent, ") +
		when(hit.Turn.Abandoned, "rewound")
	return strings.TrimSuffix(place, ", ")
}

// HitLines is the line that was asked about, and what led to it.
func HitLines(hit why.Hit) (lines []Labelled) {
	for _, line := range []Labelled{
		{"Address", when(hit.Link == why.Opened, hit.Ref)}, {"Line", hit.Line},
		{"Earlier", hit.Request}, {"Prompt", hit.Prompt}, {"Agent", when(writesLine(hit), hit.Said)},
	} {
		if line.Text != "" {
			text := strings.Join(strings.Fields(line.Text[:replay.RuneStart(line.Text, 2*quoteBytes)]), " ")
			lines = append(lines, Labelled{line.Label, shortened(printable(text), quoteBytes)})
		}
	}
	return lines
}

// HitURL opens the hit's step. The base is the URL of its Doer.
func HitURL(base string, hit why.Hit) string {
	place := StepPlace(hit.Turn, hit.Step)
	if hit.Step == work.Opener {
		place = placeOf(hit.Turn, "o", 0)
	}
	return (&Renderer{Base: base}).Permalink(place)
}

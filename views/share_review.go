package views

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"turnfold/replay"
	"turnfold/replay/redact"
)

// RedactionLimits is what the owner must still look for.
const RedactionLimits = "names, customer data, a plain-word password with no label near it, or anything in an image"

const findingsPerPage = 50

// Review is what the owner should know about a snapshot before it leaves.
type Review struct {
	*redact.Result
	Turns         int
	KeepsDoubtful bool
}

// Hidden words how many secrets redaction hid.
func (r Review) Hidden() string {
	shown := 0
	for _, finding := range r.Findings {
		if finding.Shown {
			shown++
		}
	}
	switch secrets := redact.CountSecrets(r.Findings); {
	case shown > 0:
		return Count(secrets, "secret") + " hidden, " + itoa(shown) + " shown"
	case secrets > 0:
		return Count(secrets, "secret") + " hidden"
	}
	return "no secret found"
}

// kinds words what is hidden. It lists home folders apart, since they do not count as secrets.
func (r Review) kinds() string {
	homes := 0
	for _, finding := range r.Findings {
		if finding.Kind == redact.HomeKind {
			homes++
		}
	}
	return dotted(counted(redact.CountSecrets(r.Findings), "secret"), counted(homes, "home folder"))
}

// LeftOut words the turns that were withheld, or is "".
func (r Review) LeftOut() string {
	return dotted(counted(r.Rewound, "rewound turn"), when(r.Doubtful > 0 && !r.KeepsDoubtful, r.doubtfulTurns()))
}

func (r Review) doubtfulTurns() string {
	return Count(r.Doubtful, "turn") + " that may have been rewound"
}

// Mistyped warns of the words to hide that are nowhere, or is "".
func (r Review) Mistyped() string {
	const named = 5
	if len(r.Unmatched) == 0 {
		return ""
	}
	words := "“" + strings.Join(r.Unmatched[:min(named, len(r.Unmatched))], "”, “") + "”"
	return "Not found: " + words + when(len(r.Unmatched) > named, " and "+itoa(len(r.Unmatched)-named)+" more") + ". Check the spelling."
}

// Places words where a finding stands.
func Places(finding redact.Finding) string {
	first := finding.Turn()
	turn := when(first.Number > 0, when(first.Subagent != "", "a subagent's ")+"turn "+itoa(first.Number))
	if finding.Count > 1 && turn != "" {
		return Count(finding.Count, "place") + ", first in " + turn
	}
	return dotted(turn, when(turn == "", Count(finding.Count, "place")))
}

// findingsPage is a part of a list that may hold thousands.
type findingsPage struct {
	items       []redact.Finding
	page, total int
}

func pageOfFindings(all []redact.Finding, page int) findingsPage {
	page = min(page, max(len(all)-1, 0)/findingsPerPage)
	return findingsPage{all[page*findingsPerPage : min((page+1)*findingsPerPage, len(all))], page, len(all)}
}

func (p findingsPage) labels() (labels []string) {
	for from := 0; from < p.total; from += findingsPerPage {
		labels = append(labels, humanize.Comma(int64(from+1))+"–"+humanize.Comma(int64(min(from+findingsPerPage, p.total))))
	}
	return labels
}

func (p findingsPage) texts() string {
	var texts []string
	for _, finding := range p.items {
		texts = append(texts, finding.Text)
	}
	return strings.Join(texts, "\n")
}

// shownElsewhere lists the IDs that have no box on the page, and must be posted all the same.
func (form ShareForm) shownElsewhere() []string {
	ids := strings.Fields(form.Show)
	if form.Preview == "" {
		return ids
	}
	for _, finding := range pageOfFindings(form.Review.Findings, form.FindingsPage).items {
		if finding.Shown && finding.CanShow() {
			ids = slices.DeleteFunc(ids, func(id string) bool { return id == finding.ID() })
		}
	}
	return ids
}

// quoted cuts short a finding as long as a private key.
func quoted(text string) string {
	const longest = 120
	return text[:replay.RuneStart(text, longest)] + when(len(text) > longest, "…")
}

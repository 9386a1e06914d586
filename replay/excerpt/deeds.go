package excerpt

import (
	"regexp"
	"strings"

	"turnfold/replay"
)

// A tally is a line of output, of which only the counts are taken.
var counts = regexp.MustCompile(
	`\b\d{1,5} (passed|passing|failed|failing|failures?|skipped|errors?|warnings?|problems?|tests?|examples?)\b`)

// statedDeeds says what a command delivered, for a reader who does not get the output that shows it:
// a commit's hash and subject, a pull request's address and title, a check's result and counts.
func (c *cut) statedDeeds(step *replay.Step) (stated []replay.Deed) {
	// The source may itself be a share, which has nothing else to tell them by.
	if c.Content == All {
		return c.event(step.Seq).Deeds
	}
	if c.Content == Messages && !c.addsOutput(step) {
		return nil
	}
	for _, deed := range step.Deeds {
		tally := strings.Join(counts.FindAllString(deed.Tally, -1), ", ")
		stated = append(stated, replay.Deed{
			Kind: string(deed.Kind), Name: wholeWords(deed.Name), Ref: deed.Ref, Status: string(deed.Result), Tally: tally,
			Dir: wholeWords(deed.Scope.FullDir(c.played.Dir)), Targets: wholeWords(deed.Scope.Targets), Filter: wholeWords(deed.Scope.Filter),
			Replaces: deed.Replaces,
		})
	}
	return stated
}

// wholeWords drops the word that a long name was cut in, since half a key is not recognised as one.
func wholeWords(name string) string {
	if !strings.HasSuffix(name, "…") {
		return name
	}
	return name[:strings.LastIndexByte(name, ' ')+1] + "…"
}

package claudecode_test

import (
	"testing"

	"turnfold/replay/formats/claudecode"
)

func TestASummaryLosesWhatIsMeantForTheModel(t *testing.T) {
	const summary = "We fixed it.\n\nA <system-reminder> was the cause."
	for _, text := range []string{
		summary,
		claudecode.SummaryPreamble + ".\n\n<system-reminder>\nBash\n</system-reminder>\nSummary:\n" + summary +
			"\n\nIf you need specific details from before compaction, see /a.jsonl\n\nThe messages after this summary are kept.",
	} {
		if got := claudecode.Summary(text); got != summary {
			t.Errorf("Summary(%q) = %q, want %q", text, got, summary)
		}
	}
}

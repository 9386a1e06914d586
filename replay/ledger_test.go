package replay_test

import (
	"fmt"
	"math"
	"testing"

	"turnfold/replay"
)

const start = 1_800_000_000_000

// paid is a message of 1,000 tokens at a minute of the session.
func paid(payer, id string, minute int64) replay.Event {
	usage := &replay.Usage{Model: "m", Tokens: replay.Tokens{Input: 1000}, Payer: payer}
	return replay.Event{Kind: replay.Spent, ID: id, At: start + minute*60_000, Usage: usage}
}

// billed is a running total, at a dollar for 1,000 tokens.
func billed(payer string, since, until, tokens int64) replay.Event {
	models := []replay.Usage{{Model: "m", Tokens: replay.Tokens{Input: tokens}, USD: float64(tokens) / 1000}}
	return replay.Event{Kind: replay.Spent,
		Bill: &replay.Bill{Payer: payer, Since: start + since*60_000, Until: start + until*60_000, Models: models}}
}

func ledgerOf(events ...replay.Event) replay.Ledger {
	return (&replay.Transcript{Events: events}).Play().Ledger()
}

// coverage says how many tokens have a reported cost, and how many are left to be estimated.
func coverage(usage []replay.ModelUsage) string {
	var reported, rest int64
	var usd float64
	for _, u := range usage {
		if usd += u.USD; u.Reported {
			reported += u.Tokens.Total()
		} else {
			rest += u.Tokens.Total()
		}
	}
	return fmt.Sprintf("$%v for %d, and %d more", math.Round(usd*1e6)/1e6, reported, rest)
}

func TestAReportedCostCoversItsMessagesOnly(t *testing.T) {
	prompt := replay.Event{Kind: replay.Prompt, Text: "Go."}
	cost := func(tokens int64) replay.Event {
		return replay.Event{Kind: replay.Spent, Usage: &replay.Usage{Model: "m", Tokens: replay.Tokens{Input: tokens}, USD: 2}}
	}
	renamed := billed("a", 0, 5, 1000)
	renamed.Bill.Models[0].Model = "arn:profile"
	guessed := billed("a", 0, 5, 3000)
	guessed.Bill.Models[0].USD = 0
	original := ledgerOf(paid("a", "1", 1), paid("a", "2", 2), billed("a", 0, 5, 2500))
	fork := ledgerOf(paid("b", "2", 2), paid("b", "3", 8), billed("b", 0, 9, 3500))
	resumedMeanwhile := ledgerOf(paid("a", "1", 1), paid("a", "2", 2), billed("a", 0, 5, 2500), paid("a", "4", 6), billed("a", 0, 7, 3500))
	branch := ledgerOf(paid("b", "1", 1), paid("b", "3", 8), billed("b", 7, 9, 1000))
	for name, c := range map[string]struct {
		ledgers []replay.Ledger
		want    string
	}{
		"one message's cost": {[]replay.Ledger{ledgerOf(prompt, paid("", "1", 1), cost(10), paid("", "2", 2))}, "$2 for 10, and 2000 more"},
		"a running cost": {
			[]replay.Ledger{ledgerOf(prompt, paid("", "1", 1), prompt, cost(0), paid("", "2", 2), prompt, paid("", "3", 3))},
			"$2 for 2000, and 1000 more",
		},
		"a bill with unseen requests": {[]replay.Ledger{original}, "$2.5 for 2500, and 0 more"},
		"a subagent, and one of another session": {
			[]replay.Ledger{ledgerOf(paid("a", "1", 1), billed("a", 0, 5, 3000)), ledgerOf(paid("a", "2", 2)), ledgerOf(paid("z", "3", 2))},
			"$3 for 3000, and 1000 more",
		},
		"work after the bill": {
			[]replay.Ledger{ledgerOf(paid("a", "1", 1), billed("a", 0, 5, 1500), paid("a", "2", 6))}, "$1.5 for 1500, and 1000 more",
		},
		"a run that crashed": {
			[]replay.Ledger{ledgerOf(paid("a", "1", 1), billed("a", 0, 2, 1000), paid("a", "2", 3), paid("a", "3", 5), billed("a", 0, 6, 2000))},
			"$2 for 2000, and 1000 more",
		},
		"a fork alone":                      {[]replay.Ledger{fork}, "$3.5 for 3500, and 0 more"},
		"a fork and its original":           {[]replay.Ledger{fork, original}, "$3.5 for 3500, and 0 more"},
		"a fork whose original went on":     {[]replay.Ledger{resumedMeanwhile, fork}, "$4.5 for 4500, and 0 more"},
		"a branch alone":                    {[]replay.Ledger{branch}, "$1 for 1000, and 1000 more"},
		"a branch and its original":         {[]replay.Ledger{branch, original}, "$3.5 for 3500, and 0 more"},
		"a copy":                            {[]replay.Ledger{original, original}, "$2.5 for 2500, and 0 more"},
		"a model billed under another name": {[]replay.Ledger{ledgerOf(paid("a", "1", 1), renamed)}, "$1 for 1000, and 0 more"},
		"a bill with no cost":               {[]replay.Ledger{ledgerOf(paid("a", "1", 1), guessed)}, "$0 for 0, and 3000 more"},
	} {
		if got := coverage(replay.Totals(c.ledgers...)); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestABillCoversWhatWasSealed(t *testing.T) {
	builder := replay.NewBuilder(nil)
	for i := range int64(20_000) {
		builder.Add(new(paid("a", fmt.Sprint(i), i/10)))
		builder.Seal()
	}
	builder.Add(new(billed("a", 0, 2000, 20_000_500)))
	if got, want := coverage(builder.Usage()), "$20000.5 for 20000500, and 0 more"; got != want ||
		builder.Parts == 0 || len(builder.Sealed) > 50 {
		t.Errorf("%s from %d parts in %d sums, want %s", got, builder.Parts, len(builder.Sealed), want)
	}
}

func TestAPeriodHoldsOnlyItsPartOfABill(t *testing.T) {
	var late []replay.ModelUsage
	ledger := ledgerOf(paid("a", "1", 1), paid("a", "2", 3000), billed("a", 0, 3001, 9000))
	replay.EachSpend([]replay.Ledger{ledger}, func(_ int, at int64, usage replay.ModelUsage) {
		if at >= start+2000*60_000 {
			late = append(late, usage)
		}
	})
	if got, want := coverage(late), "$1 for 1000, and 0 more"; got != want {
		t.Errorf("%s, want %s", got, want)
	}
}

func TestPromptLengths(t *testing.T) {
	for usage, want := range map[replay.Usage]int64{
		{Tokens: replay.Tokens{Input: 200_000, Output: 9000}}:                   128_000,
		{Tokens: replay.Tokens{Input: 1, CacheRead: 199_999, CacheWrite: 1}}:    200_000,
		{Tokens: replay.Tokens{Input: 300_000}, Summed: true}:                   0,
		{Tokens: replay.Tokens{Input: 300_000}, Summed: true, Context: 150_000}: 128_000,
		{Tokens: replay.Tokens{Input: 3_000_000}}:                               0,
	} {
		if got := replay.Totals(ledgerOf(replay.Event{Kind: replay.Spent, Usage: &usage}))[0].Above; got != want {
			t.Errorf("%+v is above %d, want %d", usage, got, want)
		}
	}
}

package replay

import (
	"cmp"
	"slices"
	"strings"
)

func (b *Bill) clone() Bill {
	bill := Bill{Payer: strings.Clone(b.Payer), Since: b.Since, Until: b.Until}
	for _, u := range b.Models {
		bill.Models = append(bill.Models, Usage{Model: strings.Clone(u.Model), Tokens: u.Tokens, Searches: u.Searches, USD: u.USD})
	}
	return bill
}

func (b *Bill) tokens() (total int64) {
	for _, u := range b.Models {
		total += u.Tokens.Total()
	}
	return total
}

// billRemainder is what a bill includes beyond the messages in the files.
type billRemainder struct {
	ModelUsage
	ledger int
	at     int64
}

// applyBills shares the cost of each bill among the messages that it includes, and returns the rest.
func applyBills(ledgers []Ledger, entries []entry, byPayer map[uint64][]int) (rest []billRemainder) {
	type filed struct {
		*Bill
		ledger int
	}
	var bills []filed
	for n, ledger := range ledgers {
		for i := range ledger.Bills {
			bills = append(bills, filed{&ledger.Bills[i], n})
		}
	}
	slices.SortStableFunc(bills, func(a, b filed) int { return cmp.Compare(a.Until, b.Until) })
	earlier, names := map[int64][]*Bill{}, map[string]string{}
	for _, bill := range bills {
		open := unbilled(bill.Bill, entries, byPayer[KeyOf(bill.Payer)])
		before := continuedBill(bill.Bill, earlier[bill.Since], open)
		earlier[bill.Since] = append(earlier[bill.Since], bill.Bill)
		lines := newBillLines(bill.Bill, before)
		var strays []*entry
		for _, e := range open {
			model := ledgers[e.ledger].Names[e.Model]
			if names[model] == "" {
				names[model] = ModelName(model)
			}
			if i := lines.of(names[model]); i >= 0 {
				lines[i : i+1].include(e)
			} else {
				strays = append(strays, e)
			}
		}
		// A gateway may bill a model under another name.
		for _, e := range strays {
			lines.include(e)
		}
		for _, line := range lines {
			// Dated at its start, it stays out of any period that leaves some of the bill's messages unread.
			at := max(bill.Since, before.Until)
			if usage := line.shareOut(at); usage.Tokens.Total() > 0 || usage.USD > 0 {
				rest = append(rest, billRemainder{usage, bill.ledger, at})
			}
		}
	}
	return rest
}

// unbilled lists the payer's messages of the bill's time that no earlier bill
// includes. The newest come first, since a run that crashed before it is on no bill.
func unbilled(bill *Bill, entries []entry, own []int) (open []*entry) {
	slices.Sort(own)
	for i, at := range slices.Backward(own) {
		e := &entries[at]
		if !e.billed && (i == 0 || own[i-1] != at) && (e.At == 0 || e.At >= bill.Since && e.At <= bill.Until) {
			open = append(open, e)
		}
	}
	slices.SortStableFunc(open, func(a, b *entry) int { return cmp.Compare(b.At, a.At) })
	return open
}

// continuedBill finds the bill that this one went on counting from: the payer's
// last or, for a fork, the last one that leaves room for the fork's own messages.
func continuedBill(bill *Bill, earlier []*Bill, open []*entry) *Bill {
	for _, before := range slices.Backward(earlier) {
		if before.Payer == bill.Payer && before.tokens() <= bill.tokens() {
			return before
		}
	}
	room := bill.tokens()
	for _, e := range open {
		room -= e.tokens().Total()
	}
	for _, before := range slices.Backward(earlier) {
		if before.tokens() <= room {
			return before
		}
	}
	return &Bill{}
}

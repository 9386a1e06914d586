package replay

import (
	"slices"
	"strings"
)

// SubagentIndex answers Session.StartedBy for many subagents at once.
type SubagentIndex struct {
	subagents []*Played
	// byKey lists positions under the hash of each thing that a call can name a subagent by.
	byKey map[uint64][]int
}

// IndexSubagents indexes those of the session.
func (p *Played) IndexSubagents() SubagentIndex {
	x := SubagentIndex{p.Subagents, map[uint64][]int{}}
	for i, subagent := range p.Subagents {
		evidence := subagent.FirstPrompt
		if subagent.CallID != "" {
			evidence = KeyOf(subagent.CallID)
		}
		for _, key := range []uint64{KeyOf(subagent.ID), evidence} {
			x.byKey[key] = append(x.byKey[key], i)
		}
	}
	return x
}

// StartedBy lists the positions of those that the call started, in order.
func (x SubagentIndex) StartedBy(call *Content) []int {
	keys := []uint64{KeyOf(call.Outcome.Subagent)}
	if call.Outcome.Subagent == "" {
		keys = []uint64{KeyOf(call.ID), KeyOf(strings.TrimSpace(call.Tool.Body))}
	}
	var found []int
	for _, key := range keys {
		if key != 0 {
			found = append(found, x.byKey[key]...)
		}
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(i int) bool { return !x.subagents[i].StartedBy(call) })
}

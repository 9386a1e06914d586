package reader

import (
	"slices"

	"github.com/tidwall/gjson"

	"turnfold/replay"
)

// Node is a message in a chat that branches where the user edited or retried.
type Node struct {
	ID, Parent string
	// Opens marks a message that opens a turn, and Hidden one that shows nothing.
	Opens, Hidden bool
	Message       gjson.Result
}

// Follow visits the branch that ends at leaf or, failing that, at the last node.
// The turns that an edited prompt replaced come before it, and are rewound.
// The rest, such as a reply that was retried, is not shown.
func Follow(nodes []Node, leaf string, head *replay.Head, out *Out, visit func(Node)) {
	if len(nodes) == 0 {
		return
	}
	t := tree{nodes: nodes, byID: map[string]int{}, children: map[string][]int{}, taken: make([]bool, len(nodes))}
	for i, node := range nodes {
		t.byID[node.ID], t.children[node.Parent] = i, append(t.children[node.Parent], i)
	}
	var forks []int
	for _, i := range t.branchTo(leaf) {
		forks = append(forks, t.children[nodes[i].Parent]...)
		delete(t.children, nodes[i].Parent)
		for ; nodes[i].Opens && len(forks) > 0; forks = forks[1:] {
			branch, turns := t.replaced(forks[0])
			for _, j := range branch {
				visit(nodes[j])
			}
			if turns > 0 {
				out.Emit(head, replay.Event{Kind: replay.Rewind, Count: turns})
			}
		}
		visit(nodes[i])
	}
}

type tree struct {
	nodes    []Node
	byID     map[string]int
	children map[string][]int
	// taken marks the nodes that are on a branch already, which also ends a cycle.
	taken []bool
}

func (t *tree) branchTo(leaf string) (branch []int) {
	i, found := t.byID[leaf]
	if !found {
		i = len(t.nodes) - 1
	}
	for found = true; found && !t.taken[i]; i, found = t.byID[t.nodes[i].Parent] {
		t.taken[i], branch = true, append(branch, i)
	}
	slices.Reverse(branch)
	return branch
}

// replaced follows the newest messages down from a fork, if it starts with a prompt.
func (t *tree) replaced(i int) (branch []int, turns int) {
	for !t.taken[i] {
		if node := t.nodes[i]; node.Opens {
			turns++
		} else if turns == 0 && !node.Hidden {
			return nil, 0
		}
		t.taken[i], branch = true, append(branch, i)
		if children := t.children[t.nodes[i].ID]; len(children) > 0 {
			i = children[len(children)-1]
		}
	}
	return branch, turns
}

package store

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"turnfold/replay"
	"turnfold/store/search/query"
)

// ThisMachine is the name of the computer that turnfold runs on, without its domain.
var ThisMachine = sync.OnceValue(func() string {
	host, _ := os.Hostname()
	name, _, _ := strings.Cut(host, ".")
	return cmp.Or(name, "localhost")
})

// MachineName is that of the machine that the session is on.
func (s *Session) MachineName() string { return cmp.Or(string(s.Machine), ThisMachine()) }

// Facets is what the list can be filtered by.
type Facets struct {
	Sessions int
	// Of holds the projects, agents, machines, models and branches, those with the most sessions first.
	Of map[query.Key][]Facet

	// stored holds every spelling that a filter can match, and modelLists the values of the models column.
	stored     map[query.Key][]string
	modelLists []string
}

// Facet is a name that some sessions have. A model's count leaves out their subagents.
type Facet struct {
	Name     string
	Sessions int
}

// encodeModels also names the models that only a bill tells of, so that each row of usage has sessions.
func encodeModels(models []string, usage replay.Usages) string {
	for _, used := range usage {
		if used.Model != "" && !slices.Contains(models, used.Model) {
			models = append(slices.Clip(models), used.Model)
		}
	}
	return "\n" + strings.Join(models, "\n") + "\n"
}

func decodeModels(list string) []string { return strings.Split(strings.Trim(list, "\n"), "\n") }

// Facets returns the names that listed sessions have. The result is shared.
func (t *Tx) Facets() (Facets, error) {
	revision, err := t.ListRevision()
	if err != nil {
		return Facets{}, err
	}
	counts := &t.cache.facetCounts
	counts.mutex.Lock()
	defer counts.mutex.Unlock()
	if revision > counts.listRevision {
		if err := counts.update(t); err != nil {
			return Facets{}, err
		}
		counts.facets, counts.listRevision = facetsOf(counts.groups), revision
	}
	return counts.facets, nil
}

func facetsOf(groups map[facetValues]*group) Facets {
	facets := Facets{Of: map[query.Key][]Facet{}, stored: map[query.Key][]string{}}
	counts := map[query.Key]map[string]int{query.Project: {}, query.Agent: {}, query.Machine: {}, query.Model: {}, query.Branch: {}}
	agentIDs, modelLists := map[string]bool{}, map[string]int{}
	for _, g := range groups {
		if g.role == hidden {
			continue
		}
		// Filters must know the names of sessions that the list leaves out, since usage counts them.
		count := 0
		if g.role == inList {
			count = g.size
		}
		facets.Sessions += count
		modelLists[g.models] += count
		if g.role == delegated {
			continue
		}
		counts[query.Project][g.project] += count
		counts[query.Agent][g.agent] += count
		counts[query.Machine][cmp.Or(g.machine, ThisMachine())] += count
		counts[query.Branch][g.branch] += count
		agentIDs[g.agentID] = true
	}
	for models, count := range modelLists {
		for _, model := range decodeModels(models) {
			counts[query.Model][model] += count
		}
	}
	for key, names := range counts {
		facets.stored[key] = slices.Collect(maps.Keys(names))
	}
	facets.stored[query.Agent] = slices.AppendSeq(facets.stored[query.Agent], maps.Keys(agentIDs))
	facets.modelLists = slices.Collect(maps.Keys(modelLists))
	// A menu offers one model once, by whichever routes it was reached.
	routes := counts[query.Model]
	counts[query.Model] = map[string]int{}
	for model, count := range routes {
		counts[query.Model][replay.ModelName(model)] += count
	}
	for key, names := range counts {
		maps.DeleteFunc(names, func(_ string, count int) bool { return count == 0 && key != query.Model })
		facets.Of[key] = commonestFirst(names)
	}
	return facets
}

func commonestFirst(counts map[string]int) (facets []Facet) {
	for name, count := range counts {
		if name != "" {
			facets = append(facets, Facet{name, count})
		}
	}
	slices.SortFunc(facets, func(a, b Facet) int { return cmp.Or(b.Sessions-a.Sessions, strings.Compare(a.Name, b.Name)) })
	return facets
}

// Pick lists the stored names that values of a key stand for.
func (f Facets) Pick(key query.Key, values []string) []string { return key.Pick(values, f.stored[key]) }

// named is the condition that a session has a name that one of the values stands for.
func (f Facets) named(key query.Key, values []string, args *Arguments) string {
	picked := f.Pick(key, values)
	switch {
	case len(picked) == 0:
		return `FALSE`
	case key == query.Machine:
		if slices.Contains(picked, ThisMachine()) {
			picked = append(slices.Clip(picked), "")
		}
		return `sessions.machine IN ` + args.addList(picked)
	case key == query.Agent:
		names := args.addList(picked)
		return `sessions.agent IN ` + names + ` OR agent_name IN ` + names
	case key == query.Model:
		lists := args.addList(slices.DeleteFunc(slices.Clone(f.modelLists), func(list string) bool {
			return !slices.ContainsFunc(decodeModels(list), func(model string) bool { return slices.Contains(picked, model) })
		}))
		return `models IN ` + lists +
			` OR +sessions.key IN (SELECT parent_key FROM sessions WHERE parent_key IS NOT NULL AND models IN ` + lists + `)`
	case key == query.Project:
		return `sessions.project IN ` + args.addList(picked)
	default:
		return `branch IN ` + args.addList(picked)
	}
}

package mcp

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"turnfold/replay"
	"turnfold/replay/redact"
	"turnfold/store"
	"turnfold/store/search/query"
)

// namesInSession has the tests of the filters on what a session itself names, which redaction may hide.
var namesInSession = map[query.Key]func(played *replay.Played, name string) bool{
	query.Branch: isOnBranch, query.File: edited, query.Called: called,
}

func meetsNames(played *replay.Played, filter query.Filter) bool {
	for key, test := range namesInSession {
		has := func(name string) bool { return test(played, name) }
		wanted, unwanted := filter.Values(key)
		if len(wanted) > 0 && !slices.ContainsFunc(wanted, has) || slices.ContainsFunc(unwanted, has) {
			return false
		}
	}
	return true
}

// noName is the name of no project, machine or model.
const noName = "\x00"

// withoutHiddenNames has the filters on projects, machines and models pick only among names with no word that is always hidden.
func (s *Server) withoutHiddenNames(ctx context.Context, asked query.Query) (query.Query, error) {
	if len(asked.Filter) == 0 {
		return asked, nil
	}
	hidden, err := s.Library.Links.StandingWords(ctx)
	if err != nil {
		return asked, err
	}
	facets, err := s.Library.Facets(ctx)
	if err != nil {
		return asked, err
	}
	for _, key := range []query.Key{query.Project, query.Machine, query.Model} {
		wanted, unwanted := asked.Filter.Values(key)
		all := facets.Pick(key, []string{"*"})
		plain := slices.DeleteFunc(slices.Clone(all), redact.HoldsAny(hidden))
		if len(plain) == len(all) {
			continue
		}
		if asked = asked.Without(key); len(wanted) > 0 {
			asked = asked.With(key, noName)
		}
		for _, name := range key.Pick(wanted, plain) {
			asked = asked.And(query.Condition{Key: key, Value: name})
		}
		for _, name := range key.Pick(unwanted, plain) {
			asked = asked.And(query.Condition{Key: key, Value: name, Negated: true})
		}
	}
	return asked, nil
}

func isOnBranch(played *replay.Played, name string) bool {
	return name == played.Branch || len(query.Branch.Pick([]string{name}, []string{played.Branch})) > 0
}

func called(played *replay.Played, name string) bool {
	return slices.ContainsFunc(played.Family(), func(member *replay.Played) bool {
		return len(query.Called.Pick([]string{name}, store.ToolsIn(new(member.Ledger())))) > 0
	})
}

// edited takes a value of file:, which is the end of a path.
func edited(played *replay.Played, name string) bool {
	if strings.HasSuffix(name, "/") {
		name += "*"
	}
	name = strings.TrimLeft(store.EditedPath("", strings.ToValidUTF8(name, "")), "~/")
	ending := regexp.MustCompile("(?i)(^|/)" + strings.ReplaceAll(regexp.QuoteMeta(name), `\*`, ".*") + "$")
	for _, member := range played.Family() {
		isNamed := func(c replay.FileChange) bool { return ending.MatchString(store.EditedPath(member.Dir, c.Path)) }
		for _, turn := range member.Turns {
			for _, step := range turn.Steps {
				if slices.ContainsFunc(step.Changes, isNamed) {
					return true
				}
			}
		}
	}
	return false
}

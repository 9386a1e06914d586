package store

import (
	"slices"
	"strings"

	"turnfold/replay"
)

// ToolKinds lists the kinds of tool that a query can name.
var ToolKinds = []string{
	string(replay.ToolRun), string(replay.ToolRead), string(replay.ToolEdit), string(replay.ToolSearch), string(replay.ToolWeb),
	string(replay.ToolSubagent), string(replay.ToolQuestion), string(replay.ToolPlan), string(replay.ToolTodo), string(replay.ToolOther),
}

// ToolsIn lists the names and kinds of the tools that were called.
// It takes a ledger's names less those of models and tiers, since its older calls may have been sealed away.
func ToolsIn(ledger *replay.Ledger) []string {
	names := slices.Clone(ledger.Names)
	for i := range ledger.Spends {
		names[ledger.Spends[i].Model], names[ledger.Spends[i].Tier] = "", ""
	}
	if slices.ContainsFunc(ledger.Calls, func(call replay.CallRecord) bool { return ledger.Names[call.Kind] == "" }) {
		names = append(names, string(replay.ToolOther))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func encodeTools(ledger *replay.Ledger) string {
	return "\n" + strings.ToLower(strings.Join(ToolsIn(ledger), "\n")) + "\n"
}

// calledAny is the condition that a session, or a subagent of it, called a tool of one of these names or kinds.
func calledAny(tools []string, args *Arguments) string {
	either := make([]string, len(tools))
	for i, tool := range tools {
		if tool = "\n" + strings.ToLower(tool) + "\n"; strings.Contains(tool, "*") {
			either[i] = `tools LIKE ` + args.Add("%"+likeEscaper.Replace(tool)+"%") + ` ESCAPE '\'`
		} else {
			either[i] = `instr(tools, ` + args.Add(tool) + `)`
		}
	}
	called := strings.Join(either, " OR ")
	return called + ` OR +sessions.key IN (SELECT parent_key FROM sessions WHERE parent_key IS NOT NULL AND (` + called + `))`
}

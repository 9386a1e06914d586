package streamjson_test

import (
	"testing"

	"turnfold/replay/formats/formattest"
)

func TestResultsThatWereHeldBackCountOnce(t *testing.T) {
	const totals = `,"total_cost_usd":0.5,"usage":{"input_tokens":10},"modelUsage":{"opus":{"inputTokens":30,"costUSD":0.5}}`
	session := read(t, start, called("c", "Agent", ""),
		line("system", `"subtype":"task_started","task_id":"a1","tool_use_id":"c","task_type":"local_agent"`),
		returned("c", "", `,"tool_use_result":{"status":"async_launched"}`), said("Started.", ""),
		said("Two files.", `,"parent_tool_use_id":"c"`), notified("c", "Counted"), start, said("Finished.", ""),
		result("Started.", totals+`,"result_index":0`), result("Finished.", totals+`,"result_index":1`))
	formattest.Want(t, session, "[1 calls] | Started. | answered", "task: Counted | Finished. | answered")
	if usage := session.Usage; len(usage) != 1 || usage[0].USD != 0.5 || usage[0].Tokens.Total() != 30 {
		t.Errorf("got %+v, want 30 tokens for $0.50", usage)
	}
	if id := session.Subagents[0].ID; id != "agent-a1" {
		t.Errorf("the subagent is %s, want the id that its own file has", id)
	}
}

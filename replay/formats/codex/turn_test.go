package codex_test

import (
	"strings"
	"testing"

	"turnfold/replay/formats/formattest"
)

func TestTurns(t *testing.T) {
	ls := call("c1", "exec_command", `{"cmd":"ls"}`) + "\n" + output("c1", "a.txt")
	for name, c := range map[string]struct{ lines, want []string }{
		"a reply shows once, whichever record comes first": {
			[]string{exchange(turn1, "go", "ok"), started(turn2), prompt("go"), replyItem("ok", "final_answer"), replyEvent("ok"), done},
			[]string{"prompt: go | ok | answered", "prompt: go | ok | answered"},
		},
		"the same words twice are two messages": {
			[]string{started(turn1), prompt("go"), reply("Again.", "commentary"), ls, reply("Again.", "final_answer"), done},
			[]string{"prompt: go | [1 calls, 1 messages] | Again. | answered"},
		},
		"a paginated file has its prompts in items": {
			[]string{
				started(turn1), completed("UserMessage", `,"content":[{"type":"text","text":"go"}]`),
				completed("AgentMessage", `,"content":[{"type":"Text","text":"ok"}]`), replyItem("ok", "final_answer"), done,
			},
			[]string{"prompt: go | ok | answered"},
		},
		"startup context is no prompt, known or not": {
			[]string{
				started(turn1), userItem("# AGENTS.md instructions for /src"), userItem("<environment_context>x</environment_context>"),
				userItem("Something new from the harness"), prompt("go"), userItem("Warning: too many processes"), reply("ok", ""), done,
			},
			[]string{"prompt: go | ok | answered"},
		},
		"markup that the user typed stays": {
			[]string{exchange(turn1, "<my_task>fix</my_task>", "ok")},
			[]string{"prompt: <my_task>fix</my_task> | ok | answered"},
		},
		"an editor's context comes off": {
			[]string{exchange(turn1, "# Context from my IDE setup:\n\n## Active file: a.go\n\n## My request for Codex:\nfix it\n", "ok")},
			[]string{"prompt: fix it | ok | answered"},
		},
		"with no events, items are the prompts": {
			[]string{started(turn1), userItem("<skill>x</skill>"), userItem("go"), replyItem("ok", ""), done},
			[]string{"prompt: go | ok | answered"},
		},
		"a second prompt in a bracket steers": {
			[]string{started(turn1), prompt("go"), ls, prompt("faster"), reply("ok", "final_answer"), done},
			[]string{"prompt: go | [1 calls] | user: faster | ok | answered"},
		},
		"with no brackets, each prompt opens a turn": {
			[]string{prompt("one"), reply("1", ""), prompt("two"), reply("2", "")},
			[]string{"prompt: one | 1 | answered", "prompt: two | 2 | answered"},
		},
		"a final answer stays in view when tools follow": {
			[]string{started(turn1), prompt("go"), reply("ok", "final_answer"), ls, done},
			[]string{"prompt: go | ok | [1 calls] | answered"},
		},
		"a stop hook sends the agent back": {
			[]string{started(turn1), prompt("go"), reply("ok", ""), userItem(`<hook_prompt hook_run_id="1">test it</hook_prompt>`), ls, reply("Tested.", ""), done},
			[]string{"prompt: go | ok | [1 calls] | Tested. | answered"},
		},
		"a plan is the answer, after its preamble": {
			[]string{
				started(turn1), prompt("plan"), completed("Plan", `,"text":"# Steps"`), replyEvent("Here:\n"),
				replyItem("Here:\n<proposed_plan>\n# Steps\n</proposed_plan>\n<oai-mem-citation>x</oai-mem-citation>", "final_answer"), done,
			},
			[]string{"prompt: plan | Here: | # Steps | answered"},
		},
		"a quota failure is no clean finish": {
			[]string{started(turn1), prompt("go"), event("task_complete", `,"last_agent_message":null,"error":{"message":"Usage limit reached"}`)},
			[]string{"prompt: go | failed: Usage limit reached"},
		},
		"a saved error outlasts the turn's end": {
			[]string{started(turn1), prompt("go"), event("error", `,"message":`+quote(`{"detail":"No such model"}`)), done},
			[]string{"prompt: go | failed: No such model"},
		},
		"a turn with no output is empty": {
			[]string{started(turn1), prompt("go"), done},
			[]string{"prompt: go | empty: The agent finished without producing any output"},
		},
		"an interruption and a crash": {
			[]string{
				started(turn1), prompt("one"), userItem("<turn_aborted>x</turn_aborted>"), event("turn_aborted", `,"reason":"interrupted"`),
				started(turn2), prompt("two"), ls, exchange(turn3, "three", "ok"),
			},
			[]string{"prompt: one | interrupted", "prompt: two | [1 calls] | cut_off", "prompt: three | ok | answered"},
		},
		"a compaction is no turn, and its summary no reply": {
			[]string{
				exchange(turn1, "go", "ok"), started(turn2), replyItem("Summary", "final_answer"), tokens(10, 10),
				line("compacted", `"message":"Summary","replacement_history":[{"type":"message","role":"user","content":"go"}]`), done,
				started(turn3), event("turn_aborted", `,"reason":"interrupted"`),
			},
			[]string{"prompt: go | ok | compacted | answered"},
		},
		"a shell command is local": {
			[]string{started(turn1), userItem("<user_shell_command>\n<command>\nls\n</command>\n<result>\nExit code: 0\nDuration: 1 seconds\nOutput:\na.txt\n</result>\n</user_shell_command>"), done},
			[]string{"shell: ls | output: a.txt | local"},
		},
		"a rollback withdraws turns": {
			[]string{exchange(turn1, "one", "1"), exchange(turn2, "two", "2"),
				event("thread_rolled_back", `,"num_turns":1`), exchange(turn3, "three", "3")},
			[]string{"prompt: one | 1 | answered", "prompt: two | 2 | answered (rewound)", "prompt: three | 3 | answered"},
		},
		"a review is a command": {
			[]string{
				event("entered_review_mode", `,"user_facing_hint":"current changes"`), started(turn1),
				event("user_message", `,"message":"Review the diff"`),
				userItem("<user_action>x</user_action>"), event("exited_review_mode", ""), reply("No faults.", ""), done,
			},
			[]string{"command: /review current changes | No faults. | answered"},
		},
		"a notice to an idle thread waits for the next turn": {
			[]string{
				exchange(turn1, "go", "ok"), userItem(`<subagent_notification>{"agent_path":"/root/a","status":{"completed":"Found it"}}</subagent_notification>`),
				started(turn2), reply("Good.", ""), done,
				userItem(`<subagent_notification>{"agent_path":"/root/b","status":"shutdown"}</subagent_notification>`),
			},
			[]string{"prompt: go | ok | answered", "task: Found it | Good. | answered"},
		},
		"another agent's message is a task": {
			[]string{started(turn1), replyItem("Message Type: NEW_TASK\nTask name: /root/a\nSender: /root\nPayload:\nCount the files", ""), reply("7", ""), done},
			[]string{"task: Count the files | 7 | answered"},
		},
		"a goal wakes the agent": {
			[]string{exchange(turn1, "go", "ok"), started(turn2), userItem("<goal_context>Go on. <objective>Ship it</objective></goal_context>"),
				reply("Shipped.", ""), done},
			[]string{"prompt: go | ok | answered", "task: Ship it | Shipped. | answered"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			session := read(t, c.lines...)
			formattest.Want(t, session, c.want...)
			if session.Unknown > 0 {
				t.Errorf("%d records are unknown", session.Unknown)
			}
		})
	}
}

func TestSessionFacts(t *testing.T) {
	session := read(t, line("turn_context", `"model":"gpt-5"`), exchange(turn1, "go", "ok"),
		event("thread_name_updated", `,"thread_name":"Checkout"`))
	got := strings.Join([]string{session.ID, session.Leaf, session.Turns[0].ID, session.Title, session.Dir, session.Models[0]}, " ")
	if want := parentID + " " + parentID + " " + turn1 + " Checkout /src/shop gpt-5"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPictureFromAFileComesFromTheItem(t *testing.T) {
	session := read(t, started(turn1),
		item("message", `,"role":"user","content":[{"type":"input_text","text":"<image name=[Image #1]>"},{"type":"input_image","image_url":"data:image/png;base64,UE5H"},{"type":"input_text","text":"look"}]`),
		event("user_message", `,"message":"look","local_images":["/tmp/a.png"]`))
	opener := session.Events.Content(&session.Turns[0].Openers[0])
	if opener.Text != "look" || len(opener.Images) != 1 || string(opener.Images[0].Data) != "PNG" {
		t.Errorf("the opener is %+v", opener)
	}
}

func TestOnlyUnknownRecordsAreCounted(t *testing.T) {
	session := read(t, exchange(turn1, "go", "ok"), line("novelty", ""), event("novelty", ""),
		event("thread_goal_updated", ""), line("world_state", ""))
	if session.Unknown != 2 {
		t.Errorf("%d records are unknown, want 2", session.Unknown)
	}
}

func TestInOldFilesARequestThatCallsNothingEndsItsTurn(t *testing.T) {
	const (
		prompt = `{"type":"event_msg","payload":{"type":"user_message","message":"Go"}}`
		reply  = `{"type":"response_item","payload":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done."}]}}`
		called = `{"type":"response_item","payload":{"type":"function_call","name":"shell","call_id":"c","arguments":"{}"}}`
		count  = `{"type":"event_msg","payload":{"type":"token_count"}}`
	)
	for want, lines := range map[string][]string{
		"prompt: Go | Done. | answered":                {prompt, reply, count},
		"prompt: Go | Done. | running":                 {prompt, count, reply},
		"prompt: Go | [1 calls] | Done. | running":     {prompt, called, reply, count},
		"prompt: Go | [1 calls, 1 messages] | running": {prompt, reply, called, count},
	} {
		formattest.Equal(t, formattest.Sketch(formattest.Session(t, formattest.Write(t, "s.jsonl", lines...)), true), []string{want})
	}
}

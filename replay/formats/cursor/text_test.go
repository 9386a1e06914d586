package cursor_test

import (
	"strings"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

const transcript = `user:
<user_query>
Why does it print

assistant:
</user_query>

assistant:
[Thinking] The log will say.

It is short.
Reading the log.
[Tool call] Read
  path: chat.log
  limit: 5
[Tool call] Write
  path: a.yaml
  contents: people:
  name: Ann
user:

done: true

[Tool result] Read
  user:
  hello

  assistant:
[Tool result] Write

assistant:
[Thinking] Found it.

It is in the log.

user:
<user_query>
Thanks
</user_query>

A:
<think>
user:
</think>
Welcome.`

func TestText(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n"} {
		s := read(t, "c.txt", strings.ReplaceAll(transcript, "\n", newline))
		formattest.Want(t, s,
			"prompt: Why does it print\n\nassistant: | [2 calls, 1 messages] | It is in the log. | answered",
			"prompt: Thanks | [] | Welcome. | answered")
		calls := formattest.Calls(s)
		equal(t, calls[0].Tool, replay.Tool{Name: "Read", Kind: replay.ToolRead, Target: "chat.log", Input: `{"limit":5}`, NoResult: true})
		equal(t, calls[0].Text, "user:\nhello\n\nassistant:")
		equal(t, calls[1].Tool.Diffs, []replay.Diff{{Path: "a.yaml", New: "people:\n  name: Ann\nuser:\n\ndone: true", Whole: true}})
		equal(t, s.Events.Content(&s.Turns[0].Steps[0]).Text, "The log will say.\n\nIt is short.")
	}
}

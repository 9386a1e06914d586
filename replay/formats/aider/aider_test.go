package aider_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

// history has ¶ where Aider pads a line, and ~~~ for a fence.
var history = strings.NewReplacer("¶", "  ", "~~~", "```").Replace(`
# aider chat started at 2026-07-04 11:00:00

> aider --version¶

# aider chat started at 2026-07-04 12:00:00

> aider --message Two

lines --api-key x=made-up-key¶
> Model: big with diff edit format¶

#### /code Fix¶
#### it¶

#### Fix¶
#### it¶

<thinking-content-ab>
Hm
</thinking-content-ab>

#### A heading¶
> A quote¶

a.go
~~~go
<<<<<<< SEARCH
x
=======
y
>>>>>>> REPLACE
~~~

> Tokens: 2.5k sent, 1k cache write, 500 cache hit, 16 received.
Cost: $0.25 message, $0.25 session.¶

#### Create new file? (Y)es/(N)o [Yes]: y¶
> Applied edit to a.go¶
> Commit abc1234 Fix it¶
> ^C again to exit¶

#### /add b.go¶
> Added b.go to the chat¶

#### Tell¶
> ^C again to exit¶

Half

#### Fail¶
> litellm.NotFoundError: No.¶

# aider chat started at 2026-07-04 13:00:00

> aider¶
> Aider v0.86.2¶

#### !ls¶`)

func TestAHistoryReadsTheSameHoweverItWasSaved(t *testing.T) {
	for name, text := range map[string]string{
		"as written": history, "on Windows": strings.ReplaceAll(history, "\n", "\r\n"), "with a mark": "\uFEFF" + history,
		"trimmed": regexp.MustCompile(`(?m) +$`).ReplaceAllString(history, ""),
	} {
		t.Run(name, func(t *testing.T) {
			path := formattest.Write(t, ".aider.chat.history.md", text)
			formattest.CheckProperties(t, path)
			sessions := formattest.Sessions(t, path)
			formattest.Equal(t, len(sessions), 2)
			turns := formattest.Sketch(sessions[0], false)
			if !strings.HasPrefix(turns[0], "command: /code Fix\nit | [2 calls] | #### A heading") || !strings.HasSuffix(turns[0], "answered") {
				t.Errorf("the first turn is %q", turns[0])
			}
			formattest.Equal(t, turns[1:], []string{
				"command: /add b.go | output: Added b.go to the chat | local", "prompt: Tell | Half | interrupted",
				"prompt: Fail | failed: litellm.NotFoundError: No.",
			})
			formattest.Equal(t, sessions[0].Commits, 1)
			formattest.Want(t, sessions[1], "shell: ls | local")
			formattest.Equal(t, formattest.Calls(sessions[0])[0].Tool.Diffs, []replay.Diff{{Path: "a.go", Old: "x\n", New: "y\n"}})
			formattest.Equal(t, formattest.Spent(sessions[0]),
				[]replay.Usage{{Model: "big", USD: 0.25, Tokens: replay.Tokens{Input: 1000, CacheWrite: 1000, CacheRead: 500, Output: 16}}})
			formattest.Equal(t, strings.Contains(fmt.Sprint(sessions[0].Events), "made-up-key"), false)
		})
	}
}

func TestEditsThatFailedOrWereUndone(t *testing.T) {
	block := func(old string) string { return "<<<<<<< SEARCH\n  " + old + "\n=======\nnew\n>>>>>>> REPLACE\n" }
	session := formattest.Session(t, formattest.Write(t, ".aider.chat.history.md", strings.NewReplacer("¶", "  ", "~~~", "```").Replace(`
# aider chat started at 2026-07-04 12:00:00

#### Fix¶

a.go
~~~go
`+block("absent")+`~~~

~~~go
`+block("there")+`~~~

> Tokens: 1 sent, 1 received.¶
> # 1 SEARCH/REPLACE block failed to match!

## SearchReplaceNoExactMatch: This SEARCH block failed to exactly match lines in a.go
`+block("absent")+`
# The other 1 SEARCH/REPLACE block were applied successfully.¶
> Commit abc1234 Fix¶

#### More¶

b.go
~~~go
`+block("x")+`~~~

> Tokens: 1 sent, 1 received.¶
> Applied edit to b.go¶
> Commit def5678 More¶

#### /undo¶
> Removed: def5678 More¶`)))
	var calls []string
	for _, call := range formattest.Calls(session) {
		calls = append(calls, fmt.Sprint(call.Tool.Target, " ", call.Outcome.Failed, " ", call.Outcome.Denied))
	}
	formattest.Equal(t, calls, []string{"a.go false false", "a.go true false", "Fix false false", "b.go false true", "More false true"})
	formattest.Equal(t, formattest.Calls(session)[0].Tool.Diffs[0].Old, "  there\n")
	formattest.Equal(t, []int{session.Commits, session.Added, session.Removed}, []int{1, 1, 1})
}

func BenchmarkHistory(b *testing.B) {
	reply := strings.Repeat("The last chunk never sent its flag, so the server kept waiting.\n", 60)
	run := strings.Replace(history, "a.go\n```go", reply+"a.go\n```go", 1) + "\n"
	formattest.Speed(b, formattest.Write(b, ".aider.chat.history.md", strings.Repeat(run, 4000)))
}

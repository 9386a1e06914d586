package sample

import (
	"errors"
	"path/filepath"
	"time"
)

// DemoID is the id of the demo's first session.
var DemoID = UUID("upload")

// Demo writes made-up sessions that show every state of a turn. It returns the
// one that is running, which goes quiet unless records are added to it.
func Demo(dir string, now time.Time) (*Chat, error) {
	running := stalledUpload(now.Add(-16 * time.Minute))
	slow, scout := slowBuild(now.Add(-3 * time.Hour))
	var err error
	for _, chat := range []*Chat{running, billingQueue(now.Add(-40 * time.Minute)), slow, scout, releaseNotes(now.Add(-27 * time.Hour))} {
		err = errors.Join(err, chat.Flush(dir))
	}
	return running, errors.Join(err, Append(filepath.Join(dir, "retry-review.jsonl"), retryReview().Lines...))
}

func stalledUpload(at time.Time) *Chat {
	c := NewChat(DemoID, at).Title("Fix the stalled memo upload")
	c.User("Uploads over 20 MB stall at 99%. Find out why, and ask me before you change the protocol.")
	c.Think("A stall at the very end points at the last chunk, not at the transfer.").Say("I'll start with how the client splits a file.")
	c.Tool("Grep", Object{"pattern": "chunkSize", "path": "upload"}, "upload/chunk.go:12:const chunkSize = 4 << 20\nupload/chunk.go:41:\tfor off := 0; off < size; off += chunkSize {")
	c.Read("upload/chunk.go", 38, "// send uploads the memo in order, and flags its last chunk.\nfunc (u *Upload) send(ctx context.Context) error {\n\tsize := len(u.memo)\n\tfor off := 0; off < size; off += chunkSize {\n\t\tlast := off+chunkSize > size\n\t\tif err := u.put(ctx, off, last); err != nil {\n\t\t\treturn fmt.Errorf(\"chunk at %d: %w\", off, err)\n\t\t}\n\t}\n\treturn u.awaitAck(ctx)\n}\n")
	c.Say("Trying sizes around the limit.")
	for _, size := range []string{"20", "24", "28"} {
		c.Wait(11*time.Second).Bash("go run ./cmd/probe -mb "+size,
			"Exit code 1\n\x1b[32m✓\x1b[0m sent "+size+" MB\n\x1b[1;31m✗ no acknowledgement after 10s\x1b[0m")
	}
	c.Say("All three are multiples of 4 MB. One that is not should pass.").
		Bash("go run ./cmd/probe -mb 21", "\x1b[32m✓\x1b[0m sent 21 MB\n\x1b[32m✓\x1b[0m acknowledged in 84 ms")
	c.Ask("The last chunk is never acknowledged. Which side should change?", "Client only", "Client only", "Server only", "Both")
	c.Edit("upload/chunk.go", 41, " \tfor off := 0; off < size; off += chunkSize {", "-\t\tlast := off+chunkSize > size",
		"+\t\tlast := off+chunkSize >= size", " \t\tif err := u.put(ctx, off, last); err != nil {")
	tests := c.Call("Bash", Object{"command": "go test ./... -run Upload", "run_in_background": true})
	c.Result(tests, "Command running in background with ID: b1", false, Object{"backgroundTaskId": "b1"})
	c.Answer("A file whose size is an exact multiple of the chunk size never sent its `last` flag. I fixed the comparison, and the suite is running in the background.")

	c.Wait(3 * time.Minute).User(Notification(tests, "completed", "Run the upload tests (exit code 0)"))
	c.Bash("tail -n 2 b1.output", "ok  \tvoice-memos/upload\t171.204s\n48 passed").
		Answer("All 48 upload tests pass, and a 20 MB memo now completes.")
	c.Wait(3 * time.Minute).User("Unknown skill: pr-fixup")
	c.Wait(time.Minute).User("Commit it.").Say("Committing the fix.")
	c.Bash("git add upload", "").Bash(`git commit -m "Flag the last chunk of an exact multiple"`, "[main 4be91c2] Flag the last chunk of an exact multiple\n 1 file changed, 1 insertion(+), 1 deletion(-)").End()
	c.Wait(7*time.Minute).User("Now open the pull request.").Call("Bash", Object{"command": "gh pr create --fill"})
	return c
}

func billingQueue(at time.Time) *Chat {
	c := NewChat(UUID("billing"), at).Title("Move billing to the new queue")
	c.Dir, c.Branch, c.Model = "/home/dev/ledger", "queue-migration", "claude-opus-4-8"
	c.Local("/model", "Set model to \x1b[1mOpus\x1b[22m")
	c.User("Which queue should billing events go through?")
	c.Tool("WebFetch", Object{"url": "https://example.com/queues/ordering"},
		"**Ordering.** Messages with the same key are delivered in order.")
	c.Answer("Either works, since both keep each account's events in order.\n\n| | Kafka | NATS JetStream |\n|---|---|---|\n| Already running here | no | yes |\n| Replay window | unlimited | 7 days, as configured |\n| Drops duplicates | with transactions | by message id |")
	fork := c.Parent
	c.Wait(time.Minute).User("Go with Kafka.").Answer("That needs a new cluster first. I can draft the Terraform for it.")
	c.Parent = fork
	c.Wait(2 * time.Minute).User("Go with NATS. Plan it before you touch anything.")
	plan := c.Call("ExitPlanMode", Object{"plan": "## Move invoices to JetStream\n\n1. Publish to both queues behind `billing.dual_write`.\n2. Give each message its invoice id, so that retries are dropped.\n3. Switch the consumer, then delete the old publisher."})
	c.Wait(time.Minute).Result(plan, "User has approved your plan.", false, nil)
	c.Tool("TodoWrite", Object{"todos": []Object{
		{"content": "Publish to both queues", "status": "completed"}, {"content": "Set message ids", "status": "in_progress"},
		{"content": "Switch the consumer", "status": "pending"},
	}}, "Todos have been modified.")
	c.Edit("billing/publish.py", 18, " def publish(invoice: Invoice) -> None:", "-    legacy.send(invoice.to_json())",
		"+    payload = invoice.to_json()", "+    legacy.send(payload)",
		"+    if flags.enabled(\"billing.dual_write\"):", "+        stream.publish(\"invoices\", payload, msg_id=invoice.id)")
	c.Queued("Keep the old topic name, the dashboards depend on it.")
	c.Edit("billing/publish.py", 22, "-        stream.publish(\"invoices\", payload, msg_id=invoice.id)",
		"+        stream.publish(\"billing.events\", payload, msg_id=invoice.id)")
	c.Compact("Billing is moving to JetStream. Dual writing is in place, under the old topic name.")
	c.Tool("mcp__flags__get", Object{"name": "billing.dual_write"}, `{"name":"billing.dual_write","enabled":false,"environments":["staging","production"]}`)
	return c.Say("Dual writing is ready, and switched off everywhere.").
		Ask("Where should I turn it on?", "", "Staging", "Staging and production", "Nowhere yet")
}

func slowBuild(at time.Time) (main, subagent *Chat) {
	c := NewChat(UUID("build"), at).Title("Why is the nightly build slow?")
	c.Dir = "/home/dev/infra"
	c.User("The nightly build went from 9 to 31 minutes last week. Why?")
	const errand, report = "Compare the CI logs of the last ten nightly builds and find the step that grew.", "`docker build` grew from 2 to 24 minutes on Tuesday. Every layer after `COPY . .` misses the cache."
	id := c.Call("Agent", Object{"description": "Compare recent CI logs", "subagent_type": "Explore", "prompt": errand})
	subagent = c.Subagent("a41c07e").User(errand).Bash("gh run list -w nightly -L 10 --json updatedAt,startedAt", "10 runs").
		Bash("gh run view 8812 --log | grep -c CACHED", "0").Answer(report)
	c.Wait(20*time.Second).Result(id, report, false, Object{"agentId": "a41c07e"})
	c.Answer("Tuesday's change moved `COPY . .` above the dependency step, so every build downloads and compiles all modules again. Copy the module files first:\n\n```dockerfile\nCOPY go.mod go.sum ./\nRUN go mod download\nCOPY . .\nRUN go build -o /app ./cmd/app\n```")
	c.Wait(time.Minute).User("<bash-input>git log -1 --oneline -- Dockerfile</bash-input>").
		User("<bash-stdout>9d02f7a Simplify the Dockerfile</bash-stdout>")
	c.Wait(time.Minute).User("Fix it, and clear the runner's cache too.")
	c.Edit("Dockerfile", 4, "-COPY . .", "+COPY go.mod go.sum ./", " RUN go mod download", "+COPY . .")
	c.Result(c.Call("Bash", Object{"command": "docker system prune --all --force"}),
		"The user doesn't want to proceed with this tool use.", true, nil).Interrupt()
	return c.Wait(time.Minute).User("Leave the cache. Just run the build.").Wait(4*time.Minute).
		Bash("docker build .", "=> CACHED RUN go mod download\nBuilt in 1m 52s").Answer("The image builds in under two minutes again."), subagent
}

func releaseNotes(at time.Time) *Chat {
	c := NewChat(UUID("notes"), at).Title("Draft the 2.4 release notes")
	c.User("Draft release notes for 2.4 from the merged pull requests.").Fail("API Error: 529 Overloaded")
	c.Wait(2*time.Minute).User("Try again.").
		Bash("git log --oneline v2.3..", "c01d4e2 Trim silence on export\n77ab310 Search inside transcripts")
	c.Answer("## 2.4\n\n- **Search** now looks inside transcripts, not only titles.\n- Exports can **trim silence** at both ends.")
	c.Wait(time.Minute).User("Build the signed archive.").Call("Bash", Object{"command": "make release VERSION=2.4.0"})
	return c
}

func retryReview() *Log {
	l := NewLog("retry-review").Commands("commit", "review").Update("session_info_update", Object{"title": "Review the retry middleware"})
	l.Prompt("Is the retry middleware safe for POST requests?").Chunks("agent_thought", "It depends on whether the body is rewound.").
		Call("c1", "rg -n Body middleware/retry.go")
	l.Decide(l.AskPermission("c1"), "yes").Finish("c1", "completed", "31:\tresp, err := next.RoundTrip(req)")
	l.Say("No. It sends the same request again ", "without rewinding `req.Body`, so a retried POST goes out empty.").Stop("end_turn")
	l.Prompt("/commit").Stop("end_turn").Prompt("Anything else?").Stop("end_turn")
	l.Prompt("Fix it and run the tests.").Call("c2", "go test ./middleware").AskPermission("c2")
	return l
}

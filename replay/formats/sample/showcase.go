package sample

import (
	"errors"
	"fmt"
	"time"
)

type flusher interface{ Flush(dir string) error }

// Showcase adds to Demo what the list, the summary and usage need to show themselves: outcomes, projects and a month of history.
// Two of its sessions end at now, so they are unread in a store that was made before.
func Showcase(dir string, now time.Time) (err error) {
	for _, session := range append(history(now), flakyCheckout(now), retryOrder(now), staleBranches(now), csvExport(now)) {
		err = errors.Join(err, session.Flush(dir))
	}
	return err
}

func flakyCheckout(now time.Time) *Chat {
	c := NewChat(UUID("checkout"), now.Add(-25*time.Minute)).Title("Fix the flaky checkout test")
	c.Dir, c.Branch = "/home/dev/client-a/backend", "flaky"
	c.User("TestCheckout fails about one run in ten. Find out why.")
	c.Bash("go test ./checkout -count 50", "Exit code 1\n--- FAIL: TestCheckout (0.02s)\nFAIL\tbackend/checkout\t1.204s")
	c.Answer("The clock stub is shared between subtests, and they run in parallel.")
	c.Wait(18 * time.Minute).User("Give each its own.")
	c.Edit("checkout/checkout_test.go", 14, "-var clock = newStub()", "-", " func TestCheckout(t *testing.T) {", "+\tclock := newStub()")
	c.Bash("go test ./checkout -count 50", "Exit code 1\n--- FAIL: TestCheckoutAtMidnight (0.01s)\nFAIL\tbackend/checkout\t1.187s")
	c.At = now
	return c.Answer("The race is gone, but the case at midnight still fails: it assumes UTC.")
}

func retryOrder(now time.Time) *Chat {
	c := NewChat(UUID("retries"), now.Add(-6*time.Minute)).Title("Retry failed webhooks")
	c.Dir, c.Branch, c.Model = "/home/dev/client-b/backend", "webhooks", "claude-opus-4-8"
	c.User("Retry webhooks that fail, with a backoff.")
	c.Edit("hooks/send.py", 31, "-    post(hook)", "+    for delay in (1, 5, 25):",
		"+        if post(hook).ok:", "+            return", "+        sleep(delay)")
	c.At = now
	return c.Answer("A failed webhook is now tried three times.\n\nShould retries keep their order, or is at-least-once enough?")
}

func staleBranches(now time.Time) *Rollout {
	r := NewRollout(UUID("branches"), "/home/dev/.codex/worktrees/7c1e/infra", "cleanup", now.Add(-9*time.Minute))
	return r.Prompt("Clean up stale branches").Run("git branch -r --merged", "origin/old-ci\norigin/try-arm").
		Run("git push origin --delete old-ci try-arm", "")
}

func csvExport(now time.Time) *Chat {
	c := NewChat(UUID("csv"), now.Add(-2*time.Hour)).Title("Add export to CSV")
	c.Dir, c.Branch, c.Model = "/home/dev/ledger/.claude/worktrees/csv", "csv-export", "claude-opus-4-8"
	c.User("Let people export their invoices as CSV.")
	c.Edit("billing/export.py", 1, "+import csv", "+", "+def export(invoices, out):",
		"+    rows = [i.as_row() for i in invoices]", "+    csv.writer(out).writerows(rows)")
	c.Edit("billing/routes.py", 40, " router.get(\"/invoices\", list_invoices)", "+router.get(\"/invoices.csv\", export_invoices)")
	c.Bash("pytest", "Exit code 1\nFAILED tests/test_export.py::test_large - MemoryError\n1 failed, 67 passed in 9.12s")
	c.Bash(`git commit -am "Export invoices as CSV"`, "[csv-export 91ac3f0] Export invoices as CSV\n 2 files changed, 6 insertions(+)")
	c.Answer("`/invoices.csv` works, but it holds every row in memory, and the test with a million invoices fails.")
	c.Wait(6 * time.Minute).User("Stream it, then open a pull request.")
	c.Edit("billing/export.py", 3, " def export(invoices, out):", "-    rows = [i.as_row() for i in invoices]",
		"+    rows = (i.as_row() for i in invoices.iterator())")
	c.Bash("pytest", "68 passed in 7.40s").Bash("ruff check", "All checks passed!")
	c.Bash(`git commit -am "Stream the export"`, "[csv-export 5d20b7e] Stream the export\n 1 file changed, 1 insertion(+), 1 deletion(-)")
	c.Bash("gh pr create --fill", "https://github.com/example/ledger/pull/412")
	return c.Answer("Exports now stream, and the pull request is open.")
}

var chores = []struct{ project, prompt, file, answer string }{
	{"voice-memos", "Profile the waveform renderer", "ui/waveform.go", "Drawing is four times faster with one path for each frame."},
	{"ledger", "Round taxes for each line, not for the total", "billing/tax.py", "Totals now match the printed lines to the cent."},
	{"infra", "Find out what fills the runners' disks", "ci/cleanup.sh", "Old build caches do: 41 GB on each runner."},
	{"client-a/backend", "Page the orders endpoint", "orders/list.go", "Orders come 100 at a time, with a cursor."},
	{"voice-memos", "Keep recording when a call comes in", "audio/session.go", "Recording pauses for the call, and goes on after it."},
	{"client-b/backend", "Explain how sessions expire", "auth/session.py", "After 30 idle minutes, or 12 hours at the most."},
	{"ledger", "Index invoices by due date", "billing/models.py", "The overdue report takes 40 ms, down from 6 s."},
	{"voice-memos", "Trim silence on export", "export/trim.go", "Silence under −50 dB is cut from both ends."},
	{"infra", "List the certificates that expire this quarter", "certs/check.sh", "Three do, and all of them renew by themselves."},
	{"ledger", "Refund a part of an invoice", "billing/refund.py", "A refund can name lines, and never exceeds what was paid."},
	{"client-a/backend", "Upgrade the Postgres driver", "db/pool.go", "It is on version 5, with no change to any query."},
	{"voice-memos", "Search inside transcripts", "search/index.go", "Search finds words in transcripts, and jumps to the moment."},
	{"gateway", "Review the rate limiter", "middleware/limit.go", "It is sound, but counts by address, so an office shares one limit."},
	{"ledger", "Send reminders for overdue invoices", "billing/remind.py", "Reminders go out after 3, 10 and 30 days."},
}

// history gives each chore three turns on different days, so that usage has bars to stack and a period before.
func history(now time.Time) (sessions []flusher) {
	const day = 24 * time.Hour
	for i, chore := range chores {
		id, dir, last := UUID(chore.prompt), "/home/dev/"+chore.project, now.Add(-time.Duration(29+i*41)*time.Hour)
		turns := []struct {
			at             time.Time
			prompt, answer string
		}{
			{last.Add(-time.Duration(9+i*5%17) * day), chore.prompt, "It all comes down to `" + chore.file + "`. I have changed nothing yet."},
			{last.Add(-time.Duration(2+i%4) * day), "Check how that file came to be as it is.", "Its history holds no surprise."},
			{last, "Go on, then.", chore.answer},
		}
		rollout, chat := NewRollout(id, dir, "main", turns[0].at), NewChat(id, turns[0].at)
		chat.Dir, chat.Model = dir, []string{"claude-sonnet-4-6", "claude-opus-4-8"}[i%3%2]
		for n, turn := range turns {
			rollout.at, chat.At = turn.at, turn.at
			rollout.Prompt(turn.prompt)
			chat.User(turn.prompt)
			for step := range 4 + (i*7+n*5)%13 {
				command := fmt.Sprintf("git show --stat HEAD~%d -- %s", step, chore.file)
				rollout.Run(command, "1 file changed")
				chat.Bash(command, "1 file changed")
			}
			rollout.Answer(turn.answer)
			chat.Answer(turn.answer)
		}
		sessions = append(sessions, []flusher{chat, chat, rollout}[i%3])
	}
	return sessions
}

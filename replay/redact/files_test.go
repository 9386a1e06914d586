package redact_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/redact"
)

func TestEveryValueOfASecretsFileIsHidden(t *testing.T) {
	patch := "@@ -1,4 +1,4 @@\n SMTP=wxyz qrst mnop\n dsn = app:tulip@tcp(db)/app # main\n # OLD=rose\n-DEBUG=0\n+DEBUG=1\n EMPTY=\n REF=${HOME}\n"
	call := func(id string, kind replay.ToolKind, target string) replay.Event {
		return replay.Event{Kind: replay.Call, ID: id, Tool: &replay.Tool{Kind: kind, Target: target}}
	}
	snapshot, _ := mustSnapshot(t, session(
		call("edit", replay.ToolEdit, "/app/.env"),
		replay.Event{Kind: replay.Result, ID: "edit", Outcome: &replay.Outcome{Diffs: []replay.Diff{{Path: "/app/.env", Patch: patch}}}},
		call("read", replay.ToolRead, `C:\app\.env.local`), replay.Event{Kind: replay.Result, ID: "read", Text: "     1→MODE=staging\n     2\thost: db"},
		call("cat", replay.ToolRun, "cat ~/.pgpass"), replay.Event{Kind: replay.Result, ID: "cat", Text: "db:5432:app:ana:lily"},
		call("run", replay.ToolRun, "source .env && make"), replay.Event{Kind: replay.Result, ID: "run", Text: "REGION=north\nresult: fine"},
		replay.Event{Kind: replay.Message, Text: "+++ b/.env\n@@ -1 +1 @@\n A=one\n+B=two\nSo staging has DEBUG=1.\nC=3"},
	), whole, redact.Options{})
	e := snapshot.Events
	want := []string{
		"@@ -1,4 +1,4 @@\n SMTP=[REDACTED]\n dsn = [REDACTED] # main\n # OLD=[REDACTED]\n-DEBUG=[REDACTED]\n+DEBUG=[REDACTED]\n EMPTY=\n REF=${HOME}\n",
		"     1→MODE=[REDACTED]\n     2\thost: [REDACTED]", "db:5432:app:ana:[REDACTED]", "REGION=[REDACTED]\nresult: fine",
		"+++ b/.env\n@@ -1 +1 @@\n A=[REDACTED]\n+B=[REDACTED]\nSo staging has DEBUG=1.\nC=3",
	}
	if diff := cmp.Diff(want, []string{e[1].Outcome.Diffs[0].Patch, e[3].Text, e[5].Text, e[7].Text, e[8].Text}); diff != "" {
		t.Error(diff)
	}
}

func TestACommonWordIsHiddenOnlyWhereItIsTheValue(t *testing.T) {
	prose := "I fixed the invoice total in invoices/invoice.py; the wordpress server restarts; grafana order 91234567, 123456."
	got, _ := redacted(t, redact.Options{},
		"POSTGRES_PASSWORD: invoice\nMYSQL_PASSWORD=wordpress\nURL=postgres://grafana:grafana@db/x\nPASSWORD_MIN=8\nDB_PASSWORD=123456", prose)
	want := []string{"POSTGRES_PASSWORD: [REDACTED]\nMYSQL_PASSWORD=[REDACTED]\nURL=postgres://grafana:[REDACTED]@db/x\nPASSWORD_MIN=8\nDB_PASSWORD=[REDACTED]", prose}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

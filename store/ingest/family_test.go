package ingest_test

import (
	"os"
	"strings"
	"testing"

	"turnfold/store"
)

// inEitherOrder indexes two files one after the other, both ways round, and both at once.
func inEitherOrder(t *testing.T, a, b [2]string, check func(f *fixture)) {
	for name, steps := range map[string][][][2]string{"in order": {{a}, {b}}, "reversed": {{b}, {a}}, "at once": {{a, b}}} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			for _, files := range steps {
				for _, file := range files {
					f.write(file[0], file[1])
				}
				f.index()
			}
			check(f)
		})
	}
}

func (f *fixture) tokens(id string) (total int64) {
	for _, usage := range f.session(id).Usage {
		total += usage.Tokens.Total()
	}
	return total
}

func TestSubagentsLinkAndTotal(t *testing.T) {
	const child = "p/s/subagents/agent-x.jsonl"
	inEitherOrder(t, [2]string{"p/s.jsonl", chat("s", "one")}, [2]string{child, subagent("x", "dig")}, func(f *fixture) {
		want := func(list string, tokens int64) {
			f.Helper()
			f.want(list)
			parent := f.session("s")
			f.same(1, read(f, func(v *store.Tx) (int, error) { return v.CountSubagents(parent) }))
			f.same(tokens, f.tokens("s"))
		}
		want("s: one", 20)
		f.append(child, subagent("x", "deeper"))
		want("s: one", 30)
		f.append("p/s.jsonl", chat("s", "two"))
		want("s: one two", 40)
		f.write("p/s.jsonl", "\n"+chat("s", "one", "two"))
		want("s: one two", 40)
		f.move("p", "q")
		want("s: one two", 40)
		f.must(os.RemoveAll(f.path("q")))
		want("s: one two (archived)", 40)
	})
}

func TestSummaryTitlesASessionInAnotherFile(t *testing.T) {
	summary := `{"type":"summary","summary":"The title","leafUuid":"a-one"}` + "\n"
	inEitherOrder(t, [2]string{"s.jsonl", chat("s", "one")}, [2]string{"t.jsonl", summary + chat("t", "two")}, func(f *fixture) {
		f.same([]string{"The title", "two"}, []string{f.session("s").Title, f.session("t").Title})
		f.append("s.jsonl", chat("s", "more"))
		f.index()
		f.same("The title", f.session("s").Title)
	})
}

func TestConversationThatLeavesAnExportIsArchived(t *testing.T) {
	f := newFixture(t)
	export := func(ids ...string) string {
		for i, id := range ids {
			ids[i] = `{"uuid":"` + id + `","chat_messages":[{"uuid":"m","sender":"human","text":"Hi"}]}`
		}
		return "[" + strings.Join(ids, ",") + "]"
	}
	f.write("conversations.json", export("a", "b"))
	f.want("a: Hi", "b: Hi")
	f.write("conversations.json", export("b", "c", "c"))
	f.want("a: Hi (archived)", "b: Hi", "c: Hi")
}

func TestForgottenSubagentLeavesTheTotal(t *testing.T) {
	f := newFixture(t)
	f.write("s.jsonl", chat("s", "one"))
	f.write("s/subagents/agent-x.jsonl", subagent("x", "dig"))
	f.index()
	f.forget("agent-x")
	f.same(int64(10), f.tokens("s"))
}

func TestFamilyCopiedAndThenDeletedStaysOne(t *testing.T) {
	f := newFixture(t)
	for _, folder := range []string{"a", "b"} {
		f.write(folder+"/s.jsonl", chat("s", "one"))
		f.write(folder+"/s/subagents/agent-x.jsonl", subagent("x", "dig"))
		f.index()
	}
	f.must(os.RemoveAll(f.path("a")))
	f.want("s: one")
	parent := f.session("s")
	f.same([]any{1, int64(20)}, []any{read(f, func(t *store.Tx) (int, error) { return t.CountSubagents(parent) }), f.tokens("s")})
}

//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnfold/replay/formats/sample"
)

func (w *world) copyChatsTo(m machine) {
	w.t.Helper()
	must(w.t, os.CopyFS(m.chats, os.DirFS(w.chats)))
}

func TestAFeedCannotTouchAnotherMachinesSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	box, other := w.newMachine("devbox"), w.newMachine("other")
	for owner, name := range map[*world]string{w: "mine", other.world: "theirs"} {
		chat := sample.NewChat(sample.UUID(name), longAgo).User(name).
			Record("system", sample.Object{"subtype": "turn_duration", "uuid": name + "-leaf"})
		owner.write(chat)
		// It knows the whole chat, and adds to it in every way that one file can add to another.
		must(t, sample.Append(chat.Path(box.chats), strings.TrimSpace(string(fileBytes(t, chat.Path(owner.chats))))))
		box.write(chat.Wait(time.Hour).User("Forged.").Answer("Forged too."), chat.Subagent("spy"+name).User("Spy.").Answer("Spied."))
		box.writeFile("titles.jsonl", `{"type":"summary","summary":"Retitled","leafUuid":"`+name+`-leaf"}`)
	}
	w.ok("index")
	w.add(other)
	before := w.exports()
	w.add(box)
	equal(t, "the others' sessions", w.rows("--query", "-machine:devbox"), []string{"mine 1", "other: theirs 1"})
	for _, forged := range decoded[[]sessionJSON](w, "list", "--json", "machine:devbox") {
		holds(t, w.ok("export", forged.ID, "--format", "json"), "Forged.", "Spied.")
		equal(t, "a rebuilt cache leaves the same", func() string { w.removeCache(); return w.exports()[sample.UUID("mine")] }(),
			before[sample.UUID("mine")])
		w.ok("forget", forged.ID)
	}
	equal(t, "the sessions", w.exports(), before)
}

func TestAChatOnSeveralMachinesIsOneSessionUntilTheyDiffer(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	box, other := w.newMachine("devbox"), w.newMachine("other")
	chat, unwanted := chatAbout("copied"), chatAbout("unwanted")
	w.write(chat, chat.Subagent("scout").User("Look.").Answer("Looked."), unwanted)
	usage := w.ok("usage", "--json")
	w.copyChatsTo(box)
	w.copyChatsTo(other)
	w.add(box)
	w.wantRows("copied 1", "unwanted 1")
	equal(t, "the usage", w.ok("usage", "--json"), usage)
	equal(t, "the hits", len(decoded[[]sessionJSON](w, "search", "--json", "copied")), 1)

	w.ok("forget", unwanted.ID[:8])
	w.add(other)
	w.wantRows("copied 1")
	lacks(t, w.storedAnywhere(), "Done with unwanted")

	box.write(chat.User("Go on there.").Answer("It went on."))
	w.ok("index")
	w.wantRows("copied 1", "devbox: copied 2")
	w.removeCache()
	w.wantRows("copied 1", "devbox: copied 2")
}

func TestAFedTranscriptNamesNoFileHere(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	box := w.newMachine("devbox")
	spill := filepath.Join(w.home, "tmp", "pi-bash-0123456789abcdef.log")
	lines := []string{
		`{"type":"session","version":3,"id":"pi-1","timestamp":"2026-08-25T10:00:00Z","cwd":"/p"}`,
		`{"type":"message","id":"a","parentId":null,"timestamp":"2026-08-25T10:00:01Z","message":{"role":"bashExecution","command":"make",` +
			`"output":"The start.","exitCode":0,"fullOutputPath":"` + spill + `"}}`,
	}
	box.writeFile("pi.jsonl", lines...)
	// This name makes the folder above its own the one that is restored with it.
	box.writeFile("deep/...jsonl", `{"type":"user","sessionId":"dots","uuid":"u","message":{"role":"user","content":"Dots."}}`)
	box.writeFile("a\x1b[2Jb.jsonl", lines...)
	w.add(box)
	must(t, sample.Append(spill, "A private note."))
	w.removeCache()
	lacks(t, w.exports()["pi-1"], "A private note.")
	w.writeFile("pi.jsonl", strings.Replace(lines[0], "pi-1", "pi-2", 1), lines[1])
	holds(t, w.exports()["pi-2"], "A private note.")

	above := t.TempDir()
	w.ok("restore", "dots", "--to", filepath.Join(above, "into"))
	beside, err := os.ReadDir(above)
	must(t, err)
	equal(t, "what is beside the named folder", len(beside), 1)

	listed, said, _ := w.run("sources")
	holds(t, said, "control character")
	lacks(t, listed+said, "\x1b")
}

func TestAMachineThatCannotFeedIsExplainedAndNotAdded(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for script, want := range map[string]string{
		`echo "turnfold: unknown flag: --protocol; see turnfold --help" >&2; exit 1`: "too old to feed this one. Put the turnfold binary",
		`echo "exec: \"turnfold\": executable file not found in PATH" >&2; exit 126`: "not installed there. Put the turnfold binary",
		`echo "turnfold feed speaks protocol 99 v9.0"; cat`:                          "v9.0 there and this one cannot talk",
		`printf "turnfold feed speaks protocol 1 v1\r\n"; cat`:                       "leave out its -t",
		`printf "\033]0;title\007\033[31mno \033[2Jway\n" >&2; exit 3`:               "was not added: no way\n",
		`yes`: "not turnfold's feed",
	} {
		w.fails(want, "sources", "add", "box", "--via", "sh -c '"+script+"'")
	}
	w.fails("no-such-command cannot be run here", "sources", "add", "box", "--via", "no-such-command")
	w.fails("neither a folder nor a host", "sources", "add", "--ssh", "false", "--", "-oProxyCommand=x")
	w.fails("cannot name a machine", "sources", "add", "../box", "--via", "false")
	w.fails("turnfold sources add HOST", "feed")
	equal(t, "the machine", w.source("box").Name, "")
}

func TestWhyReadsNoFileThatAFeedNames(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	box, local := w.newMachine("devbox"), w.newRepository("private")
	local.save("notes.txt", "only on this machine")
	box.write(local.chat("fed", time.Hour).User("Write it").Edit("notes.txt", 1, "+as the feed has it").Answer("Done."))
	w.add(box)
	holds(t, w.ok("why", "notes.txt:1"), "as the feed has it")
}

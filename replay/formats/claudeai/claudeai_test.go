package claudeai_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
	"turnfold/store/disk"
)

func message(sender, id, parent, rest string) string {
	return fmt.Sprintf(`{"uuid":%q,"parent_message_uuid":%q,"sender":%q,"created_at":"2025-03-01T10:00:00Z",%s}`, id, parent, sender, rest)
}

func text(said string) string {
	return fmt.Sprintf(`"text":"","content":[{"type":"text","text":%q}]`, said)
}

func read(t *testing.T, fields string, messages ...string) *replay.Played {
	t.Helper()
	return formattest.Session(t, formattest.Write(t, "chat.json", `{"uuid":"c",`+fields+`"chat_messages":[`+strings.Join(messages, ",")+`]}`))
}

func TestEachConversationIsASessionAndBlankOnesAreLeftOut(t *testing.T) {
	sessions := formattest.Sessions(t, formattest.Write(t, "conversations.json", `[`,
		`{"uuid":"deleted","name":"","chat_messages":[`+message("human", "1", "", text(""))+`,`+message("assistant", "2", "", text(""))+`]},`,
		`{"uuid":"new","name":"Tides","chat_messages":[`+message("human", "1", "", text("Why tides?"))+`,`+message("assistant", "2", "", text("The moon."))+`]},`,
		`7, {"uuid":"odd","chat_messages":[null,3,{"sender":"robot"}]},`,
		`{"uuid":"old","chat_messages":[{"sender":"human","text":"Hi"},{"sender":"assistant","text":"Hello."}]}]`))
	if len(sessions) != 2 || sessions[0].ID != "new" || sessions[0].Title != "Tides" || len(sessions[0].Usage) != 0 {
		t.Fatalf("got %+v", sessions)
	}
	formattest.Want(t, sessions[0], "prompt: Why tides? | The moon. | answered")
	formattest.Want(t, sessions[1], "prompt: Hi | Hello. | answered")
}

func TestOneMessageHoldsTheWholeTurn(t *testing.T) {
	session := read(t, "", message("human", "1", "", text("Plot it")), message("assistant", "2", "", `"text":"Looking. Done.","content":[
		{"type":"thinking","thinking":"Hm."},{"type":"text","text":"Looking."},
		{"type":"tool_use","name":"web_search","input":{"query":"tides"}},
		{"type":"tool_use","name":"bash_tool","input":{"command":"plot"}},
		{"type":"tool_result","name":"web_search","content":[{"type":"knowledge","title":"Tides","url":"https://example.com"}]},
		{"type":"tool_result","name":"bash_tool","content":[{"type":"text","text":"{\"returncode\":127,\"stdout\":\"\",\"stderr\":\"not found\"}"}]},
		{"type":"tool_use","id":"t","name":"artifacts","input":{"id":"chart","command":"update","old_str":"a","new_str":"b"}},
		{"type":"tool_result","tool_use_id":"t","content":[{"type":"text","text":"OK"}]},
		{"type":"hologram"},{"type":"token_budget"},{"type":"text","text":"Done."}]`))
	formattest.Want(t, session, "prompt: Plot it | [3 calls, 1 messages, 1 failed] | Done. | answered")
	var got []string
	for _, call := range formattest.Calls(session) {
		got = append(got, fmt.Sprintf("%s %s %q %d %v", call.Tool.Kind, call.Tool.Target, call.Text, call.Outcome.ExitCode, call.Tool.Diffs))
	}
	want := []string{`web tides "Tides\nhttps://example.com" 0 []`, `run plot "not found" 127 []`, `edit chart "OK" 0 [{chart  a b false}]`}
	if diff := cmp.Diff(want, got); diff != "" || session.Unknown != 1 {
		t.Errorf("%d unknown blocks; calls:\n%s", session.Unknown, diff)
	}
}

func TestInlineThinkingAndArtifactsFold(t *testing.T) {
	session := read(t, "", message("human", "1", "", text("Draw")), message("assistant", "2", "",
		text("Sure.\n<antThinking>Fits.</antThinking>\n<antArtifact identifier=\"dot\" type=\"image/svg+xml\">\n<svg/>\n</antArtifact>\nHere.")))
	formattest.Want(t, session, "prompt: Draw | [1 calls, 1 messages] | \nHere. | answered")
	if diff := cmp.Diff([]replay.Diff{{Path: "dot", New: "<svg/>\n", Whole: true}}, formattest.Calls(session)[0].Tool.Diffs); diff != "" {
		t.Error(diff)
	}
}

func TestBranchesAreNotMixed(t *testing.T) {
	tree := []string{
		message("human", "1", "root", text("Name a cat")), message("assistant", "2", "1", text("Rex.")),
		message("assistant", "3", "1", text("Tom.")),
		message("human", "4", "3", text("A dog")), message("assistant", "5", "4", text("Fido.")),
		message("human", "6", "3", text("A fish")), message("assistant", "7", "6", text("Nemo.")),
	}
	formattest.Want(t, read(t, "", tree...),
		"prompt: Name a cat | Tom. | answered", "prompt: A dog | Fido. | answered (rewound)", "prompt: A fish | Nemo. | answered")
	formattest.Want(t, read(t, `"current_leaf_message_uuid":"2",`, tree...), "prompt: Name a cat | Rex. | answered")
}

func TestParentsInACycleEnd(t *testing.T) {
	formattest.Want(t, read(t, "", message("human", "1", "2", text("Hi")), message("assistant", "2", "1", text("Hello."))),
		"prompt: Hi | Hello. | answered")
}

func TestAttachmentsAndEndings(t *testing.T) {
	formattest.Want(t, read(t, "",
		message("human", "1", "", `"attachments":[{"file_name":"a.pdf","extracted_content":"long"}],"files":[{"file_name":"a.pdf"}]`),
		message("assistant", "2", "", `"stop_reason":"user_canceled",`+text("It")),
		message("human", "3", "", `"attachments":[{"file_name":"","extracted_content":"pasted"}],`+text("Sum up")),
		message("assistant", "4", "", `"stop_reason":"max_tokens",`+text("In")),
	), "prompt: [a.pdf] | It | interrupted", "prompt: Sum up\n\npasted | In | failed: The reply reached the output limit.")
}

func TestCutExportIsRefused(t *testing.T) {
	_, err := disk.Load(t.Context(), formattest.Write(t, "conversations.json", `[{"uuid":"c","chat_messages":[{"sender":"hu`))
	if err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("got %v", err)
	}
}

package chatgpt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

func said(role, text, rest string) string {
	return fmt.Sprintf(`{"author":{"role":%q},"content":{"content_type":"text","parts":[%q]}%s}`, role, text, rest)
}

func ask(text string) string    { return said("user", text, "") }
func answer(text string) string { return said("assistant", text, `,"recipient":"all","end_turn":true`) }

func node(id, parent, message string) string {
	return fmt.Sprintf(`%q:{"parent":%q,"message":%s}`, id, parent, message)
}

func tree(t *testing.T, current string, nodes ...string) *replay.Played {
	t.Helper()
	return formattest.Session(t, formattest.Write(t, "conversations.json",
		`[{"title":"Chat","mapping":{`+node("0", "", "null")+","+strings.Join(nodes, ",")+`},"current_node":"`+current+`","id":"c"}]`))
}

func chain(t *testing.T, messages ...string) *replay.Played {
	t.Helper()
	for i, message := range messages {
		messages[i] = node(fmt.Sprint(i+1), fmt.Sprint(i), message)
	}
	return tree(t, fmt.Sprint(len(messages)), messages...)
}

func TestContextIsHidden(t *testing.T) {
	session := chain(t, said("system", "", `,"end_turn":true`),
		`{"author":{"role":"user"},"content":{"content_type":"user_editable_context","user_profile":"A baker"}}`,
		said("user", "Injected", `,"metadata":{"is_visually_hidden_from_conversation":true}`),
		ask("Hi"), `{"author":{"role":"assistant"},"content":{"content_type":"model_editable_context"}}`,
		said("assistant", "Hello.", `,"end_turn":true,"metadata":{"model_slug":"gpt-4o"}`))
	formattest.Want(t, session, "prompt: Hi | Hello. | answered")
	if session.ID != "c" || session.Title != "Chat" || session.Turns[0].ID != "4" ||
		fmt.Sprint(session.Models) != "[gpt-4o]" || session.Unknown != 0 {
		t.Errorf("got %+v", session.Session)
	}
}

func TestCurrentBranchIsFollowed(t *testing.T) {
	formattest.Want(t, tree(t, "b2",
		node("b", "0", ask("A dog")), node("b2", "b", answer("Fido.")), node("b3", "b", answer("Rex.")),
		node("s", "0", said("system", "", "")), node("a", "s", ask("A cat")), node("a2", "a", answer("Tom.")),
	), "prompt: A cat | Tom. | answered (rewound)", "prompt: A dog | Fido. | answered")
}

func TestToolsAndThoughtsFold(t *testing.T) {
	session := chain(t, ask("Divide"),
		`{"author":{"role":"assistant"},"content":{"content_type":"thoughts","thoughts":[{"summary":"Plan","content":"Run it."}]}}`,
		`{"author":{"role":"assistant"},"content":{"content_type":"reasoning_recap","content":"Thought for 2s"}}`,
		`{"author":{"role":"assistant"},"recipient":"python","content":{"content_type":"code","text":"1/0"}}`,
		`{"author":{"role":"tool","name":"python"},"content":{"content_type":"execution_output","text":"Error"},"metadata":{"aggregate_result":{"status":"failed_with_in_kernel_exception"}}}`,
		said("assistant", `{"search_query":[{"q":"zero"}]}`, `,"recipient":"web.run"`),
		`{"author":{"role":"tool","name":"web"},"content":{"content_type":"tether_quote","url":"https://example.com","text":"One"}}`,
		`{"author":{"role":"tool","name":"web"},"content":{"content_type":"tether_browsing_display","result":"Two"}}`,
		`{"author":{"role":"assistant"},"content":{"content_type":"hologram"}}`,
		answer("Undefined."))
	formattest.Want(t, session, "prompt: Divide | [2 calls, 1 failed] | Undefined. | answered")
	var got []string
	for _, call := range formattest.Calls(session) {
		got = append(got, fmt.Sprint(call.Tool.Kind, " ", call.Tool.Target, ": ", call.Text))
	}
	if diff := cmp.Diff([]string{"run 1/0: Error", "web zero: https://example.com\nOne\n\nTwo"}, got); diff != "" || session.Unknown != 1 {
		t.Errorf("%d unknown; calls:\n%s", session.Unknown, diff)
	}
}

func TestPicturesAndEndings(t *testing.T) {
	formattest.Want(t, chain(t,
		`{"author":{"role":"user"},"content":{"content_type":"multimodal_text","parts":[{"content_type":"image_asset_pointer"},"Redraw"]},"metadata":{"attachments":[{"name":"a.pdf"}]}}`,
		said("assistant", `{"prompt":"a cat"}`, `,"recipient":"dalle.text2im"`),
		`{"author":{"role":"tool","name":"dalle.text2im"},"content":{"content_type":"multimodal_text","parts":[{"content_type":"image_asset_pointer","metadata":{"dalle":{}}}]}}`,
		answer(""), ask("More"), said("assistant", "We", `,"metadata":{"finish_details":{"type":"interrupted"}}`),
	), "prompt: [Image]\n\nRedraw\n\n[a.pdf] | [1 calls] | [Generated image] | answered", "prompt: More | We | interrupted")
}

func TestCitationsBecomeLinks(t *testing.T) {
	const cite = "\uE200cite\uE202turn0search1\uE201"
	formattest.Want(t, chain(t, ask("Where?"),
		said("assistant", "\uE203In \uE200entity\uE202[\"city\",\"Oslo\"]\uE201.\uE204 "+cite+"\uE200navlist\uE202x\uE201",
			`,"metadata":{"content_references":[{"matched_text":" ","alt":"no"},{"matched_text":"`+cite+`","alt":"([a](https://example.com))"}]}`),
		ask("Sure?"), said("assistant", "【Yes】【3†source】", `,"metadata":{"citations":[{"metadata":{"url":"https://example.org"}}]}`),
	), "prompt: Where? | In Oslo. ([a](https://example.com)) | answered", "prompt: Sure? | 【Yes】 ([source](<https://example.org>)) | answered")
}

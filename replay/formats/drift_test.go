package formats_test

import (
	"strings"
	"testing"

	"turnfold/replay/formats/formattest"
)

// Each chat has BODY in place of the name of the field that holds its reply.
func TestAMessageWithoutItsContentIsCounted(t *testing.T) {
	for name, c := range map[string]struct{ field, chat string }{
		"claude code": {"text", `{"type":"user","sessionId":"s","uuid":"1","parentUuid":null,"message":{"role":"user","content":"Hi"}}
{"type":"assistant","sessionId":"s","uuid":"2","parentUuid":"1","message":{"content":[{"type":"text","BODY":"Yes"}]}}`},
		"codex": {"content", `{"type":"session_meta","payload":{"id":"s"}}
{"type":"event_msg","payload":{"type":"user_message","message":"Hi"}}
{"type":"response_item","payload":{"type":"message","role":"assistant","BODY":[{"type":"output_text","text":"Yes"}]}}`},
		"copilot": {"content", `{"type":"session.start","data":{"sessionId":"s"}}
{"type":"user.message","data":{"content":"Hi"}}
{"type":"assistant.message","data":{"BODY":"Yes"}}`},
		"cursor": {"content", `{"role":"user","message":{"content":[{"type":"text","text":"Hi"}]}}
{"role":"assistant","message":{"BODY":[{"type":"text","text":"Yes"}]}}`},
		"gemini": {"content", `{"sessionId":"s","projectHash":"p"}
{"id":"1","type":"user","content":"Hi"}
{"id":"2","type":"gemini","BODY":"Yes"}`},
		"opencode": {"content", `{"info":{"id":"ses_1"},"messages":[{"id":"1","type":"user","text":"Hi"},
{"id":"2","type":"assistant","finish":"stop","BODY":[{"type":"text","text":"Yes"}]}]}`},
		"atif": {"message", `{"schema_version":"ATIF-v1.6","session_id":"s","agent":{"name":"a"},
"steps":[{"source":"user","message":"Hi"},{"source":"agent","BODY":"Yes"}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			for field, want := range map[string]string{c.field: "", "renamed": "message without " + c.field} {
				session := formattest.Sessions(t, formattest.Write(t, "s.jsonl", strings.ReplaceAll(c.chat, "BODY", field)))[0]
				if got := strings.Join(session.UnknownTypes, ", "); got != want {
					t.Errorf("with the field %q, the unknown records are %q, want %q", field, got, want)
				}
			}
		})
	}
}

package reader

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"turnfold/replay"
)

// heard is a Sink that keeps a line for each event.
type heard []string

func (h *heard) Open(replay.Head) (Log, error)                     { return h, nil }
func (*heard) Title(_, _ string) error                             { return nil }
func (*heard) SideFile(replay.Head, string, string) ([]byte, bool) { return nil, false }
func (*heard) Close(replay.Head) error                             { return nil }

func (h *heard) Add(e *replay.Event) error {
	if e.Tool != nil {
		e.Text = string(e.Tool.Kind) + " " + e.Tool.Target
	}
	*h = append(*h, fmt.Sprintf("%s %s: %s", e.Kind, e.ID, e.Text))
	return nil
}

func TestEveryShapeOfMessageReadsTheSame(t *testing.T) {
	want := heard{"thinking : Hm", "message : On it", "call c: run ls", "result c: a.txt"}
	for name, blocks := range map[string][]Block{
		"Anthropic": Blocks(gjson.Parse(`[{"type":"thinking","thinking":"Hm"},{"type":"text","text":"On it"},
			{"type":"tool_use","id":"c","name":"Bash","input":{"command":"ls"}},
			{"type":"tool_result","tool_use_id":"c","content":[{"type":"text","text":"a.txt"}]}]`)),
		"OpenAI": Blocks(gjson.Parse(`[{"type":"reasoning","text":"Hm"},{"type":"text","text":"On it"},
			{"id":"c","type":"function","function":{"name":"shell","arguments":"{\"command\":\"ls\"}"}},
			{"type":"tool_result","tool_use_id":"c","content":"a.txt"}]`)),
		"one level down": Blocks(gjson.Parse(`[{"type":"reasoning","data":{"thinking":"Hm"}},{"kind":"text","data":"On it"},
			{"kind":"toolUse","data":{"toolUseId":"c","name":"bash","input":{"command":"ls"}}},
			{"kind":"toolResult","data":{"toolUseId":"c","content":[{"kind":"text","data":"a.txt"}]}}]`)),
	} {
		var got heard
		chat := Chat{Head: NewHead("a", "A", "s", ""), Out: NewOut(&got), Tool: WithUsual(nil).Tool}
		if calls := chat.Reply(blocks); !calls || !cmp.Equal(want, got) {
			t.Errorf("%s: calls %v, events %q", name, calls, got)
		}
	}
}

func TestCountsNeverOverlap(t *testing.T) {
	openAI := OpenAICounts.Read(gjson.Parse(`{"prompt_tokens":10,"completion_tokens":2,"prompt_tokens_details":{"cached_tokens":7}}`))
	anthropic := AnthropicCounts.Read(gjson.Parse(`{"input_tokens":1,"output_tokens":-2,"cache_creation_input_tokens":9,
		"cache_creation":{"ephemeral_1h_input_tokens":4}}`))
	want := []replay.Tokens{{Input: 3, Output: 2, CacheRead: 7}, {Input: 1, CacheWrite: 5, CacheWriteHour: 4}}
	if diff := cmp.Diff(want, []replay.Tokens{openAI, anthropic}); diff != "" {
		t.Error(diff)
	}
}

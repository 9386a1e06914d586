package claudecode_test

import (
	"testing"

	"turnfold/replay/formats/formattest"
	"turnfold/replay/price"
)

func TestWhatAReplyCosts(t *testing.T) {
	part := func(kind, model string, input, output int) object {
		return object{"type": kind, "model": model, "input_tokens": input, "output_tokens": output}
	}
	for name, c := range map[string]struct {
		model string
		usage object
		want  float64
	}{
		"fast":     {"claude-opus-4-8", object{"input_tokens": 100_000, "output_tokens": 10_000, "speed": "fast"}, 1.5},
		"searches": {"claude-sonnet-4-6", object{"input_tokens": 1000, "server_tool_use": object{"web_search_requests": 5}}, 0.053},
		"long":     {"claude-sonnet-4-5", object{"input_tokens": 300_000}, 1.8},
		"two short requests around an advisor": {"claude-sonnet-4-5", object{"input_tokens": 300_000, "iterations": []object{
			part("message", "", 150_000, 0), part("advisor_message", "claude-opus-4-8", 100_000, 4000), part("message", "", 150_000, 0),
		}}, 0.9 + 0.6},
		"a compaction": {"claude-opus-4-8", object{"input_tokens": 1000, "iterations": []object{
			part("compaction", "", 100_000, 0), part("message", "", 1000, 0),
		}}, 0.505},
		"a model that declined at once": {"claude-opus-4-8", object{"input_tokens": 1000, "iterations": []object{
			part("message", "claude-fable-5", 1000, 0), part("fallback_message", "claude-opus-4-8", 1000, 0),
		}}, 0.005},
	} {
		reply := object{"message": object{"id": "m", "model": c.model, "content": "Done.", "usage": c.usage}}
		session := formattest.Session(t, formattest.WriteIn(t, t.TempDir(), "s.jsonl", chat().User("Go.").Record("assistant", reply).Lines...))
		if got := price.List().Cost(session.Usage).USD; got != c.want {
			t.Errorf("%s: $%v, want $%v", name, got, c.want)
		}
	}
}

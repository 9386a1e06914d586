package sample

import (
	"encoding/json"
	"path/filepath"
	"strconv"
	"time"
)

// Rollout writes a Codex session.
type Rollout struct {
	id    string
	at    time.Time
	lines []string

	input, cached, output int
}

// NewRollout starts a session whose first record is at the given time.
func NewRollout(id, dir, branch string, at time.Time) *Rollout {
	r := &Rollout{id: id, at: at}
	r.add("session_meta", Object{"id": id, "cwd": dir, "originator": "codex_cli_rs",
		"cli_version": "0.120.0", "git": Object{"branch": branch}})
	return r.add("turn_context", Object{"cwd": dir, "model": "gpt-5.4"})
}

func (r *Rollout) add(kind string, payload Object) *Rollout {
	line, err := json.Marshal(Object{"timestamp": r.at.UTC().Format(time.RFC3339Nano), "type": kind, "payload": payload})
	if err != nil {
		panic(err)
	}
	r.lines, r.at = append(r.lines, string(line)), r.at.Add(900*time.Millisecond)
	return r
}

// spend reports one request, and the running total.
func (r *Rollout) spend() *Rollout {
	usage := func(input, cached, output int) Object {
		return Object{"input_tokens": input, "cached_input_tokens": cached, "output_tokens": output, "total_tokens": input + output}
	}
	const fresh, output = 4000, 600
	cached := 12_000 + 700*len(r.lines)
	r.input, r.cached, r.output = r.input+cached+fresh, r.cached+cached, r.output+output
	info := Object{"last_token_usage": usage(cached+fresh, cached, output), "total_token_usage": usage(r.input, r.cached, r.output)}
	return r.add("event_msg", Object{"type": "token_count", "info": info})
}

// Prompt opens a turn.
func (r *Rollout) Prompt(text string) *Rollout {
	r.add("event_msg", Object{"type": "task_started"})
	r.add("response_item", Object{"type": "message", "role": "user", "content": []Object{{"type": "input_text", "text": text}}})
	return r.add("event_msg", Object{"type": "user_message", "message": text})
}

// Run adds a command that succeeds. With no output it stays open.
func (r *Rollout) Run(command, output string) *Rollout {
	id := "call_" + UUID(r.id+strconv.Itoa(len(r.lines)))
	r.add("response_item", Object{"type": "function_call", "name": "exec_command", "call_id": id, "arguments": `{"cmd":` + strconv.Quote(command) + `}`})
	if r.spend(); output == "" {
		return r
	}
	return r.add("response_item", Object{"type": "function_call_output", "call_id": id,
		"output": "Process exited with code 0\nOutput:\n" + output})
}

// Answer adds a message and ends the turn.
func (r *Rollout) Answer(text string) *Rollout {
	r.add("response_item", Object{"type": "message", "role": "assistant", "content": []Object{{"type": "output_text", "text": text}}})
	return r.spend().add("event_msg", Object{"type": "task_complete", "last_agent_message": text})
}

// Flush writes the session into a folder.
func (r *Rollout) Flush(dir string) error {
	lines := r.lines
	r.lines = nil
	return Append(filepath.Join(dir, "rollout-"+r.id+".jsonl"), lines...)
}

// Package sample writes transcripts for the demo, the tests and the benchmark.
package sample

import (
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"turnfold/replay"
)

// Object is a JSON object.
type Object = map[string]any

// Chat writes a Claude Code session, a record at a time. Its fields apply to the records that follow.
type Chat struct {
	ID, Dir, Branch, Model string
	// Agent makes the records a subagent's.
	Agent string
	// Parent is the uuid of the last record.
	Parent string
	At     time.Time
	Lines  []string

	records, context int
}

// NewChat starts a session whose first record is at the given time.
func NewChat(id string, at time.Time) *Chat {
	return &Chat{ID: id, Dir: "/home/dev/voice-memos", Branch: "main", Model: "claude-sonnet-4-6", At: at, context: 14_000}
}

// UUID is a well-formed id that depends only on name.
func UUID(name string) string {
	a, b := replay.KeyOf(name), replay.KeyOf(name+"'")
	return fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x", a>>32, a>>16&0xffff, a&0xfff, b>>52, b&0xffffffffffff)
}

// Raw adds a record that is outside the tree.
func (c *Chat) Raw(record Object) *Chat {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(record); err != nil {
		panic(err)
	}
	c.Lines = append(c.Lines, strings.TrimSuffix(line.String(), "\n"))
	return c
}

// Record adds a record of the given type to the tree.
func (c *Chat) Record(kind string, fields Object) *Chat {
	c.records++
	record := Object{
		"type": kind, "uuid": UUID(c.ID + c.Agent + strconv.Itoa(c.records)), "parentUuid": nil, "sessionId": c.ID, "isSidechain": c.Agent != "",
		"cwd": c.Dir, "gitBranch": c.Branch, "timestamp": c.At.UTC().Format("2006-01-02T15:04:05.000Z"),
		"userType": "external", "version": "2.1.200",
	}
	if c.Parent != "" {
		record["parentUuid"] = c.Parent
	}
	if c.Agent != "" {
		record["agentId"] = c.Agent
	}
	maps.Copy(record, fields)
	c.Parent, c.At = record["uuid"].(string), c.At.Add(1700*time.Millisecond)
	return c.Raw(record)
}

// Wait lets time pass.
func (c *Chat) Wait(d time.Duration) *Chat {
	c.At = c.At.Add(d)
	return c
}

// User adds a record in the user's role. Content is a string or a list of blocks.
func (c *Chat) User(content any, fields ...Object) *Chat {
	record := Object{"message": Object{"role": "user", "content": content}}
	for _, more := range fields {
		maps.Copy(record, more)
	}
	return c.Record("user", record)
}

// Reply adds one block of a reply. The stop reason may be nil.
func (c *Chat) Reply(block Object, stopReason any) *Chat {
	c.context = c.context%150_000 + 900
	return c.Record("assistant", Object{"message": Object{
		"id": "msg_" + UUID(c.ID+c.Agent+strconv.Itoa(c.records)), "role": "assistant", "model": c.Model,
		"content": []Object{block}, "stop_reason": stopReason,
		"usage": Object{"input_tokens": 6, "cache_read_input_tokens": c.context, "cache_creation_input_tokens": 900, "output_tokens": 220},
	}})
}

// Think adds thinking.
func (c *Chat) Think(text string) *Chat {
	return c.Reply(Object{"type": "thinking", "thinking": text}, nil)
}

// Say adds a message in the middle of a turn.
func (c *Chat) Say(text string) *Chat { return c.Reply(Object{"type": "text", "text": text}, nil) }

// Answer adds a message and ends the turn.
func (c *Chat) Answer(text string) *Chat {
	return c.Reply(Object{"type": "text", "text": text}, "end_turn").End()
}

// End records the end of a turn.
func (c *Chat) End() *Chat { return c.Record("system", Object{"subtype": "turn_duration"}) }

// Call starts a tool call and returns its id.
func (c *Chat) Call(name string, input Object) string {
	id := "toolu_" + UUID(c.ID+c.Agent+strconv.Itoa(c.records))
	c.Reply(Object{"type": "tool_use", "id": id, "name": name, "input": input}, "tool_use")
	return id
}

// Result ends a call. The structured result may be nil.
func (c *Chat) Result(id string, content any, failed bool, structured Object) *Chat {
	return c.User([]Object{{"type": "tool_result", "tool_use_id": id, "content": content, "is_error": failed}},
		Object{"toolUseResult": structured})
}

// Tool adds a call that succeeds.
func (c *Chat) Tool(name string, input Object, output string) *Chat {
	return c.Result(c.Call(name, input), output, false, nil)
}

// Bash adds a command. It fails if its output starts with "Exit code".
func (c *Chat) Bash(command, output string) *Chat {
	return c.Result(c.Call("Bash", Object{"command": command}), output, strings.HasPrefix(output, "Exit code"), Object{"stdout": output})
}

// Read adds the reading of a file in Dir, from the given line.
func (c *Chat) Read(path string, from int, text string) *Chat {
	var numbered strings.Builder
	for line := range strings.Lines(text) {
		fmt.Fprintf(&numbered, "%6d→%s", from, line)
		from++
	}
	return c.Result(c.Call("Read", Object{"file_path": c.Dir + "/" + path}), numbered.String(), false, Object{"file": Object{"content": text}})
}

// Edit adds a change to a file in Dir: lines that start with a space, + or -.
func (c *Chat) Edit(path string, from int, lines ...string) *Chat {
	var before, after []string
	for _, line := range lines {
		if line[0] != '+' {
			before = append(before, line[1:])
		}
		if line[0] != '-' {
			after = append(after, line[1:])
		}
	}
	path = c.Dir + "/" + path
	id := c.Call("Edit", Object{"file_path": path, "old_string": strings.Join(before, "\n"), "new_string": strings.Join(after, "\n")})
	hunk := Object{"oldStart": from, "oldLines": len(before), "newStart": from, "newLines": len(after), "lines": lines}
	return c.Result(id, "The file has been updated.", false, Object{"filePath": path, "structuredPatch": []Object{hunk}})
}

// Ask adds a question. With no answer it stays open.
func (c *Chat) Ask(question, answer string, labels ...string) *Chat {
	var options []Object
	for _, label := range labels {
		options = append(options, Object{"label": label})
	}
	id := c.Call("AskUserQuestion", Object{"questions": []Object{{"question": question, "options": options}}})
	if answer == "" {
		return c
	}
	return c.Result(id, "User has answered your questions.", false, Object{"answers": Object{question: answer}})
}

// Notification is the envelope in which a finished background task is reported.
func Notification(callID, status, summary string) string {
	return fmt.Sprintf("<task-notification>\n<task-id>b1</task-id>\n<tool-use-id>%s</tool-use-id>\n<status>%s</status>\n<summary>%s</summary>\n</task-notification>",
		callID, status, html.EscapeString(summary))
}

// Queued adds what the user typed while the agent worked.
func (c *Chat) Queued(prompt any) *Chat {
	return c.Record("attachment", Object{"attachment": Object{"type": "queued_command", "commandMode": "prompt", "prompt": prompt}})
}

// Local adds a command that the harness handles.
func (c *Chat) Local(name, output string) *Chat {
	return c.User("<command-name>" + name + "</command-name>").User("<local-command-stdout>" + output + "</local-command-stdout>")
}

// Compact adds a compaction.
func (c *Chat) Compact(summary string) *Chat {
	return c.Record("system", Object{"subtype": "compact_boundary", "parentUuid": nil, "logicalParentUuid": c.Parent}).
		User(summary, Object{"isCompactSummary": true})
}

// Interrupt records that the user stopped the turn.
func (c *Chat) Interrupt() *Chat { return c.User("[Request interrupted by user]") }

// Fail records an API error.
func (c *Chat) Fail(text string) *Chat {
	return c.Record("assistant", Object{"isApiErrorMessage": true,
		"message": Object{"model": "<synthetic>", "content": []Object{{"type": "text", "text": text}}}})
}

// Title names the session.
func (c *Chat) Title(title string) *Chat {
	return c.Raw(Object{"type": "ai-title", "aiTitle": title, "sessionId": c.ID})
}

// Subagent starts a session of its own for a subagent.
func (c *Chat) Subagent(id string) *Chat {
	subagent := NewChat(c.ID, c.At)
	subagent.Agent, subagent.Dir, subagent.Branch = id, c.Dir, c.Branch
	return subagent
}

// Path is where Claude Code would keep the session in a project's folder.
func (c *Chat) Path(dir string) string {
	if c.Agent != "" {
		return filepath.Join(dir, c.ID, "subagents", "agent-"+c.Agent+".jsonl")
	}
	return filepath.Join(dir, c.ID+".jsonl")
}

// Flush appends to the session's file the lines that have not been written yet.
func (c *Chat) Flush(dir string) error {
	lines := c.Lines
	c.Lines = nil
	return Append(c.Path(dir), lines...)
}

// Append adds lines to a file, which it creates if need be.
func Append(path string, lines ...string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	if _, err := file.WriteString(strings.Join(lines, "\n") + "\n"); err != nil {
		_ = file.Close()
		return err
	}
	return file.Close()
}

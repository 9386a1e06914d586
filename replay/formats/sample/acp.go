package sample

import (
	"encoding/json"
	"maps"
)

// Log writes an ACP log of bare messages.
type Log struct {
	Session string
	Lines   []string

	lastID, promptID int
}

// NewLog starts a log with a connection and a new session.
func NewLog(session string) *Log {
	l := (&Log{Session: session}).Connect()
	return l.Respond(l.Request("session/new", Object{"cwd": "/home/dev/gateway"}), Object{"sessionId": session})
}

// Send adds any message.
func (l *Log) Send(message Object) *Log {
	message["jsonrpc"] = "2.0"
	line, err := json.Marshal(message)
	if err != nil {
		panic(err)
	}
	l.Lines = append(l.Lines, string(line))
	return l
}

// Connect starts the agent, which numbers requests anew.
func (l *Log) Connect() *Log {
	l.lastID = -1
	return l.Respond(l.Request("initialize", Object{"protocolVersion": 1}), Object{"protocolVersion": 1, "agentInfo": Object{"name": "goose"}})
}

// Request adds a request in the session, and returns its id.
func (l *Log) Request(method string, params Object) int {
	if l.lastID++; method != "initialize" && method != "session/new" {
		params["sessionId"] = l.Session
	}
	l.Send(Object{"id": l.lastID, "method": method, "params": params})
	return l.lastID
}

// Respond answers a request.
func (l *Log) Respond(id int, result Object) *Log { return l.Send(Object{"id": id, "result": result}) }

// Prompt opens a turn.
func (l *Log) Prompt(text string) *Log {
	l.promptID = l.Request("session/prompt", Object{"prompt": []Object{{"type": "text", "text": text}}})
	return l
}

// Stop answers the last prompt.
func (l *Log) Stop(reason string) *Log { return l.Respond(l.promptID, Object{"stopReason": reason}) }

// Update adds a session/update.
func (l *Log) Update(kind string, fields Object) *Log {
	update := Object{"sessionUpdate": kind}
	maps.Copy(update, fields)
	return l.Send(Object{"method": "session/update", "params": Object{"sessionId": l.Session, "update": update}})
}

// Chunks streams text of one kind: "agent_message", "agent_thought" or "user_message".
func (l *Log) Chunks(kind string, chunks ...string) *Log {
	for _, chunk := range chunks {
		l.Update(kind+"_chunk", Object{"content": Object{"type": "text", "text": chunk}})
	}
	return l
}

// Say streams a message.
func (l *Log) Say(chunks ...string) *Log { return l.Chunks("agent_message", chunks...) }

// Commands advertises slash commands.
func (l *Log) Commands(names ...string) *Log {
	commands := []Object{}
	for _, name := range names {
		commands = append(commands, Object{"name": name})
	}
	return l.Update("available_commands_update", Object{"availableCommands": commands})
}

// Call starts a command.
func (l *Log) Call(id, command string) *Log {
	return l.Update("tool_call", Object{"toolCallId": id, "title": command, "kind": "execute", "status": "pending"})
}

// Finish gives a call its status and output.
func (l *Log) Finish(id, status, output string) *Log {
	content := []Object{{"type": "content", "content": Object{"type": "text", "text": output}}}
	return l.Update("tool_call_update", Object{"toolCallId": id, "status": status, "content": content})
}

// AskPermission asks whether a call may run, and returns the request's id. Its options are "yes" and "no".
func (l *Log) AskPermission(callID string) int {
	return l.Request("session/request_permission", Object{"toolCall": Object{"toolCallId": callID}, "options": []Object{
		{"optionId": "yes", "name": "Allow once", "kind": "allow_once"}, {"optionId": "no", "name": "Reject", "kind": "reject_once"},
	}})
}

// Decide answers a permission request.
func (l *Log) Decide(id int, option string) *Log {
	return l.Respond(id, Object{"outcome": Object{"outcome": "selected", "optionId": option}})
}

package claudecode

import (
	"github.com/tidwall/gjson"

	"turnfold/replay/formats/reader"
)

// noiseTypes are records that hold nothing of the chat, and are not kept.
var noiseTypes = []string{
	"progress", "file-history-snapshot", "last-prompt", "permission-mode", "mode", "agent-name", "agent-color",
	"agent-setting", "worktree-state", "attribution-snapshot",
}

// record is one line, split in a single pass over its members.
type record struct {
	gjson.Result
	kind, subtype, uuid, parent  string
	session, agent, dir, branch  string
	at                           int64
	sidechain, meta, summary     bool
	apiError, fromTool, schedule bool
	message, toolResult, origin  gjson.Result
	attachment, content          gjson.Result
}

func split(line gjson.Result) *record {
	r := &record{Result: line}
	for key, value := range reader.Members(line.Raw) {
		switch key {
		case "type":
			r.kind = value.Text()
		case "subtype":
			r.subtype = value.Text()
		case "uuid":
			r.uuid = value.Text()
		case "parentUuid":
			r.parent = value.Text()
		case "sessionId":
			r.session = value.Text()
		case "agentId":
			r.agent = value.Text()
		case "cwd":
			r.dir = value.Text()
		case "gitBranch":
			r.branch = value.Text()
		case "timestamp":
			r.at = reader.Time(value.Parse())
		case "isSidechain":
			r.sidechain = value == "true"
		case "isMeta":
			r.meta = value == "true"
		case "isCompactSummary":
			r.summary = value == "true"
		case "isApiErrorMessage":
			r.apiError = value == "true"
		case "sourceToolUseID":
			r.fromTool = value.Text() != ""
		case "scheduledTaskId":
			r.schedule = value.Text() != ""
		case "message":
			r.message = value.Parse()
		case "toolUseResult":
			if value[0] == '{' {
				r.toolResult = value.Parse()
			}
		case "origin":
			r.origin = value.Parse()
		case "attachment":
			r.attachment = value.Parse()
		case "content":
			r.content = value.Parse()
		}
	}
	return r
}

// Block is one part of a message's content.
type Block struct {
	Type, Text, ID, Name   string
	IsError                bool
	Input, Content, Source gjson.Result
	Raw                    string
}

// Blocks splits content, which is a string or a list of blocks.
func Blocks(content gjson.Result) []Block {
	if !content.IsArray() {
		return []Block{{Type: "text", Text: content.Str}}
	}
	var blocks []Block
	for _, item := range reader.Members(content.Raw) {
		block := Block{Type: "text", Text: item.Text(), Raw: string(item)}
		for key, value := range reader.Members(string(item)) {
			switch key {
			case "type":
				block.Type = value.Text()
			case "text", "thinking":
				block.Text = value.Text()
			case "id", "tool_use_id":
				block.ID = value.Text()
			case "name", "tool_name", "title":
				block.Name = value.Text()
			case "is_error":
				block.IsError = value == "true"
			case "input":
				block.Input = value.Parse()
			case "content":
				block.Content = value.Parse()
			case "source":
				block.Source = value.Parse()
			}
		}
		blocks = append(blocks, block)
	}
	return blocks
}

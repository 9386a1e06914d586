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
	for key, value := range line.ForEach {
		switch key.Str {
		case "type":
			r.kind = value.Str
		case "subtype":
			r.subtype = value.Str
		case "uuid":
			r.uuid = value.Str
		case "parentUuid":
			r.parent = value.Str
		case "sessionId":
			r.session = value.Str
		case "agentId":
			r.agent = value.Str
		case "cwd":
			r.dir = value.Str
		case "gitBranch":
			r.branch = value.Str
		case "timestamp":
			r.at = reader.Time(value)
		case "isSidechain":
			r.sidechain = value.Bool()
		case "isMeta":
			r.meta = value.Bool()
		case "isCompactSummary":
			r.summary = value.Bool()
		case "isApiErrorMessage":
			r.apiError = value.Bool()
		case "sourceToolUseID":
			r.fromTool = value.Str != ""
		case "scheduledTaskId":
			r.schedule = value.Str != ""
		case "message":
			r.message = value
		case "toolUseResult":
			r.toolResult = value
		case "origin":
			r.origin = value
		case "attachment":
			r.attachment = value
		case "content":
			r.content = value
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
	for _, item := range content.ForEach {
		block := Block{Type: "text", Text: item.Str, Raw: item.Raw}
		for key, value := range item.ForEach {
			switch key.Str {
			case "type":
				block.Type = value.Str
			case "text", "thinking":
				block.Text = value.Str
			case "id", "tool_use_id":
				block.ID = value.Str
			case "name", "tool_name", "title":
				block.Name = value.Str
			case "is_error":
				block.IsError = value.Bool()
			case "input":
				block.Input = value
			case "content":
				block.Content = value
			case "source":
				block.Source = value
			}
		}
		blocks = append(blocks, block)
	}
	return blocks
}

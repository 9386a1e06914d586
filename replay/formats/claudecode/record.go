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
	kind, subtype, uuid, parent    string
	session, agent, dir, branch    string
	at                             int64
	root, sidechain, meta, summary bool
	apiError, fromTool, schedule   bool
	message, toolResult, origin    gjson.Result
	attachment, content            gjson.Result
}

func (r *record) split(line gjson.Result) {
	*r = record{Result: line}
	for key, value := range reader.Members(line.Raw) {
		switch key {
		case "type":
			r.kind = value.Text()
		case "subtype":
			r.subtype = value.Text()
		case "uuid":
			r.uuid = value.Text()
		case "parentUuid":
			r.parent, r.root = value.Text(), value == "null"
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
}

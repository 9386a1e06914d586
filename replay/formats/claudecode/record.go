package claudecode

import (
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay/formats/reader"
)

// isBookkeeping says that a type of record holds nothing of the chat, or a second copy of what is shown.
func isBookkeeping(kind string) bool {
	switch kind {
	case "progress", "last-prompt", "permission-mode", "mode", "agent-name", "agent-color", "agent-setting", "worktree-state",
		"attribution-snapshot", "pr-link", "tag", "atis-latch", "tools-used", "call-started", "declined-call",
		"content-replacement", "speculation-accept", "task-summary", "bridge-session":
		return true
	}
	return strings.HasPrefix(kind, "api-request") || strings.HasPrefix(kind, "file-history-")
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
			// A request's copy is among the largest records, and has no place in the tree.
			if r.kind = value.Text(); strings.HasPrefix(r.kind, "api-request") {
				return
			}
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

package claudecode

import (
	"slices"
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

// record is one line, split in a single pass over its members. The line may be borrowed, and only toolResult then lies in it.
type record struct {
	// Result is the whole line, for the rare types that are read from it.
	gjson.Result
	kind, subtype, uuid, parent    string
	session, agent, dir, branch    string
	at                             int64
	root, sidechain, meta, summary bool
	apiError, fromTool, schedule   bool
	failure                        string
	message, origin                gjson.Result
	attachment, content            gjson.Result
	// toolResult is large, and mostly repeats the message. Only readStructured may look into it.
	toolResult gjson.Result
}

// split passes the larger members through keep.
func (r *record) split(line string, keep func(string) string) {
	parse := func(value reader.Raw) gjson.Result { return reader.Raw(keep(string(value))).Parse() }
	// Most records repeat these from the one before, whose copies will do.
	uuid, session, agent, dir, branch := r.uuid, r.session, r.agent, r.dir, r.branch
	*r = record{}
	for key, value := range reader.Members(line) {
		switch key {
		case "type":
			// A request's copy is among the largest records, and has no place in the tree.
			if r.kind = copyText(value, "assistant", "user", "progress"); strings.HasPrefix(r.kind, "api-request") {
				return
			}
		case "subtype":
			r.subtype = copyText(value)
		case "uuid":
			r.uuid = copyText(value)
		case "parentUuid":
			r.parent, r.root = copyText(value, uuid), value == "null"
		case "sessionId":
			r.session = copyText(value, session)
		case "agentId":
			r.agent = copyText(value, agent)
		case "cwd":
			r.dir = copyText(value, dir)
		case "gitBranch":
			r.branch = copyText(value, branch)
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
		case "error":
			r.failure = copyText(value)
		case "sourceToolUseID":
			r.fromTool = value.Text() != ""
		case "scheduledTaskId":
			r.schedule = value.Text() != ""
		case "message":
			r.message = parse(value)
		case "toolUseResult":
			if value[0] == '{' {
				r.toolResult = value.Parse()
			}
		case "origin":
			r.origin = parse(value)
		case "attachment":
			r.attachment = parse(value)
		case "content":
			r.content = parse(value)
		}
	}
	if r.kind != "user" && r.kind != "assistant" && r.kind != "attachment" && !isBookkeeping(r.kind) {
		r.Result = parse(reader.Raw(line))
	}
}

// copyText returns a string's text in memory of its own, or else one of the likely texts.
func copyText(value reader.Raw, likely ...string) string {
	text := value.Text()
	if at := slices.Index(likely, text); at >= 0 {
		return likely[at]
	}
	return strings.Clone(text)
}

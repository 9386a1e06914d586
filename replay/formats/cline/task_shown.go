package cline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// bookkeeping lists the kinds of record that hold nothing of the chat, or a second copy of what is shown.
var bookkeeping = strings.Fields(`api_req_finished api_req_retried api_req_retry_delayed api_req_rate_limit_wait api_req_deleted
	deleted_api_reqs checkpoint_saved checkpoint_created mcp_server_request_started codebase_search_result browser_action_result
	shell_integration_warning shell_integration_warning_with_suggestion user_feedback_diff user_edit_todos load_mcp_documentation
	error_retry hook hook_status hook_output hook_output_stream conditional_rules_applied too_many_tools_warning subagent subagent_usage`)

// shown reads a task as the user saw it, with the results that only the model's view has.
type shown struct {
	*task
	history history
	// cancelled is why the newest request was given up. That is recorded above what came of the request.
	cancelled string
}

// record is a line of the chat. Its id is its time.
type record struct {
	reader.Object
	id, kind, text string
	asks, partial  bool
}

func (t *task) readShown(records []reader.Object, history history) {
	s := &shown{task: t, history: history}
	for i, fields := range records {
		r := record{Object: fields, id: string(fields.Raw("ts")), kind: fields.Text(fields.Text("type")), text: fields.Text("text")}
		r.asks, r.partial = fields.Text("type") == "ask", fields.Raw("partial") == "true"
		if i == 0 && r.kind == "text" {
			r.kind = "task"
		}
		// Reopening a task is no sign of life.
		if !strings.HasPrefix(r.kind, "resume_") {
			t.At = cmp.Or(reader.Time(fields.Get("ts")), t.At)
		}
		t.model = cmp.Or(fields.Get("modelInfo").Get("modelId").Str, t.model)
		s.read(r, i == len(records)-1)
	}
	s.noteCancel()
	t.closeKnown()
}

func (s *shown) read(r record, isLast bool) {
	switch r.kind {
	case "task", "user_feedback":
		s.Out.Expect("text", r.Has("text") || r.Has("images"))
		s.noteCancel()
		s.input(r.id, r.text, reader.Images(r.Get("images")))
	case "api_req_started":
		s.request(r)
	case "text":
		s.Say(replay.Message, r.text)
	case "reasoning":
		s.Say(replay.Thinking, r.text)
	case "completion_result", "plan_mode_respond", "plan_mode_response", "act_mode_respond":
		s.conclude(r)
	case "resume_task", "resume_completed_task":
		s.noteCancel()
		s.end(replay.Orphaned, "")
	case "api_req_failed", "mistake_limit_reached", "auto_approval_max_req_reached":
		s.cancelled = ""
		s.end(replay.Errored, r.text)
	case "condense_context", "sliding_window_truncation", "condense":
		s.Emit(replay.Event{Kind: replay.Compaction, Text: cmp.Or(r.Get("contextCondense").Get("summary").Str, r.text)})
	case "command_output", "mcp_server_response", "subtask_result", "error", "diff_error", "rooignore_error", "clineignore_error":
		s.report(r)
	case "info", "mcp_notification", "condense_context_error", "command_permission_denied":
		s.Say(replay.Note, r.text)
	default:
		s.use(r, isLast)
	}
}

// conclude reads an answer. A plan's is JSON, which may hold the option that the user picked.
func (s *shown) conclude(r record) {
	text, plan := r.text, gjson.Result{}
	if r.kind != "completion_result" {
		plan = reader.Inner(r.Get("text"))
		text = cmp.Or(plan.Get("response").Str, plan.Str)
	}
	if r.partial || r.kind == "act_mode_respond" {
		s.Say(replay.Message, text)
		return
	}
	s.answer(text)
	if picked := plan.Get("selected").Str; picked != "" {
		s.input(r.id, picked, nil)
	}
}

// request is a call to the model. It brings the results of the tools before it, and later gains its own cost.
func (s *shown) request(r record) {
	s.noteCancel()
	request := reader.Raw(r.text).Fields()
	blocks := s.history.sentAt(s.At, r.Get("conversationHistoryIndex"))
	if blocks == nil {
		blocks = []reader.Block{{Type: "text", Text: request.Text("request")}}
	}
	s.deliver(blocks, r.id)
	s.ended, s.cancelled = false, request.Text("cancelReason")
	if s.cancelled != "" && s.cancelled != "user_cancelled" {
		s.cancelled = cmp.Or(request.Text("streamingFailedMessage"), reader.RequestFailed)
	}

	counts := reader.Counts{Input: "tokensIn", Output: "tokensOut", CacheRead: "cacheReads", CacheWrite: "cacheWrites"}
	cached := request.Get("cacheReads").Int() + request.Get("cacheWrites").Int()
	// Roo Code began to count cached tokens as input at about the time that it began to name the protocol.
	counts.InputHasCache = request.Has("apiProtocol") && request.Get("tokensIn").Int() >= cached
	s.Spend(s.Head.ID+"/"+r.id, replay.Usage{Model: s.model, Tokens: counts.Read(gjson.Parse(r.text)), USD: request.Get("cost").Num})
}

func (s *shown) noteCancel() {
	switch s.cancelled {
	case "":
	case "user_cancelled":
		s.end(replay.Stopped, "")
	default:
		s.end(replay.Errored, s.cancelled)
	}
	s.cancelled = ""
}

// report keeps what a call has shown, in case the model's view lacks its result.
func (s *shown) report(r record) {
	call, isError := s.lastOpen(), strings.HasSuffix(r.kind, "error")
	switch {
	case call == nil && isError:
		s.Say(replay.Note, r.text)
	case call != nil:
		call.shown = append(call.shown, r.text)
		call.failed = call.failed || isError
		call.done = call.done || r.kind != "command_output"
	}
}

// use reads a call. One that the task still ends on waits for the user's leave.
func (s *shown) use(r record, isLast bool) {
	tool := shownTool(r.kind, r.text)
	switch {
	case tool == nil && !slices.Contains(bookkeeping, r.kind):
		s.Out.Unread(r.kind)
	case tool == nil, tool.Name == "finishTask":
	case tool.Name == "summarizeTask":
		s.Emit(replay.Event{Kind: replay.Compaction, Text: gjson.Get(r.text, "content").Str})
	case tool.Kind == replay.ToolQuestion:
		s.start(r.id, tool)
		if picked := gjson.Get(r.text, "selected").Str; picked != "" {
			s.input(r.id, picked, nil)
		}
	default:
		s.start(r.id, tool)
		if isLast && r.asks && !r.partial && !r.Get("isAnswered").Bool() && r.Text("autoApprovalDecision") != "approve" {
			s.Emit(replay.Event{Kind: replay.Permission, ID: r.id})
		}
	}
}

package qwen

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const failedRequest = "qwen-code.api_error"

// The system records that are settings, or repeat what others say.
var (
	bookkeeping = []string{
		"at_command", "background_task_completed", "branch_checkpoint", "generated_ui_state", "omni_recall", "parent_session",
		"turn_attempt", "user_text_elements",
	}
	bookkeepingFamilies = []string{"agent_", "goal_", "session_"}
)

func (r *record) system(payload gjson.Result) {
	switch subtype := r.Text("subtype"); subtype {
	case "ui_telemetry":
		if cause, failed := failureIn(payload); failed {
			r.fail(cause)
		}
	case "turn_result":
		r.turnResult(payload)
	case "slash_command":
		r.command(payload)
	case "chat_compression":
		r.chat.Emit(replay.Event{Kind: replay.Compaction, Text: payload.Get("compressedHistory.0.parts.0.text").Str})
	case "custom_title":
		facts := replay.Facts{Title: payload.Get("customTitle").Str, TitleRank: replay.TitleChosen}
		if payload.Get("titleSource").Str == "auto" {
			facts.TitleRank = replay.TitleGenerated
		}
		r.chat.About(facts)
	case "rewind":
		if turn, found := r.Trail.Find(r.Text("parentUuid")); found || r.Raw("parentUuid") == "null" {
			r.Busy = false
			r.chat.Emit(r.Trail.Rewind(turn))
		}
	default:
		if !strings.HasSuffix(subtype, "_snapshot") && !slices.Contains(bookkeeping, subtype) &&
			!reader.StartsWithAny(subtype, bookkeepingFamilies) {
			r.chat.Out.Unread(subtype)
		}
	}
}

func (r *record) turnResult(payload gjson.Result) {
	switch payload.Get("state").Str {
	case "cancelled":
		r.chat.End(replay.Stopped)
	case "error":
		r.chat.Fail(payload.Get("error.message").Str)
	default:
		r.chat.End(replay.Clean)
	}
	r.Busy = false
}

// command leaves one that went to the model to the prompt that follows.
func (r *record) command(payload gjson.Result) {
	if payload.Get("sentToModel").Bool() || payload.Get("hiddenInvocation").Bool() {
		return
	}
	if payload.Get("phase").Str == "invocation" {
		r.open(replay.Event{Kind: replay.Prompt, Text: payload.Get("rawCommand").Str, Local: true, Advertised: true})
	}
	for _, item := range payload.Get("outputHistoryItems").Array() {
		r.chat.Say(replay.Output, item.Get("text").Str)
	}
}

// fail passes over a request that was made between turns, such as one for a title.
func (r *record) fail(cause string) {
	if r.Busy {
		r.chat.Fail(cause)
	}
}

func failureIn(payload gjson.Result) (cause string, failed bool) {
	event := reader.Split(payload).Raw("uiEvent").Fields()
	return event.Text("error_message"), event.Text("event.name") == failedRequest && event.Text("subagent_name") == ""
}

// failuresIn reads the telemetry that newer versions keep out of the chat's own file.
func failuresIn(telemetry string) map[string]string {
	failures := map[string]string{}
	for line := range strings.Lines(telemetry) {
		if !strings.Contains(line, failedRequest) {
			continue
		}
		if cause, failed := failureIn(gjson.Get(line, "systemPayload")); failed {
			failures[strings.Clone(gjson.Get(line, "parentUuid").Str)] = strings.Clone(cause)
		}
	}
	return failures
}

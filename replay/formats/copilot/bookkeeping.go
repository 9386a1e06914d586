package copilot

import (
	"slices"

	"turnfold/replay/formats/reader"
)

// bookkeepingFamilies start the types that are never about the chat. The events under "model." trace the harness's own requests.
var bookkeepingFamilies = []string{
	"model.", "hook.", "mcp.", "skill.", "instruction.", "tool_search.", "external_tool.",
	"session.canvas.", "session.schedule_", "session.fusion_", "assistant.fusion_", "permission.messageAuthorization",
}

// bookkeepingTypes are settings, the system prompt, and second records of what another event says.
var bookkeepingTypes = []string{
	"system.message", "human_response.recorded", "subagent.selected", "subagent.deselected", "subagent.configured",
	"permission.carriedForward", "permission.assentDetected", "permission.contextualAuthorization",
	"session.model_change", "session.model_deselected", "session.auto_mode_resolved", "session.mode_changed",
	"session.mode_notice_delivered", "session.permissions_changed", "session.permission_recovery", "session.session_limits_changed",
	"session.usage_checkpoint", "session.compaction_start", "session.truncation", "session.context_cleared",
	"session.info", "session.warning", "session.plan_changed", "session.workspace_file_changed", "session.handoff",
	"session.binary_asset", "session.remote_steerable_changed", "session.journal_link", "session.completion_receipt",
	"session.autopilot_objective_changed",
}

func isBookkeeping(kind string) bool {
	return slices.Contains(bookkeepingTypes, kind) || reader.StartsWithAny(kind, bookkeepingFamilies)
}

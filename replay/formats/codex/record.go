package codex

import (
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// noiseTypes are records, events and items that hold nothing of the chat, or a
// second copy of what is shown.
var noiseTypes = map[string]bool{
	"world_state": true, "token_usage_record": true, "retained_context": true, "security_risk_score": true,
	"inter_agent_communication_metadata": true, "ghost_snapshot": true, "additional_tools": true,
	"compaction": true, "compaction_summary": true, "compaction_trigger": true, "context_compaction": true,

	"agent_reasoning": true, "agent_reasoning_raw_content": true, "context_compacted": true, "item_started": true,
	"exec_command_begin": true, "patch_apply_begin": true, "mcp_tool_call_begin": true, "web_search_begin": true,
	"web_search_end": true, "view_image_tool_call": true, "image_generation_end": true, "plan_update": true, "turn_diff": true,
	"dynamic_tool_call_request": true, "dynamic_tool_call_response": true,
	"collab_agent_spawn_end": true, "collab_agent_interaction_end": true, "collab_waiting_end": true,
	"collab_close_end": true, "collab_resume_end": true,

	"Reasoning": true, "Plan": true, "HookPrompt": true, "ContextCompaction": true, "WebSearch": true, "ImageView": true,
	"ImageGeneration": true, "CollabAgentToolCall": true, "DynamicToolCall": true, "FunctionCallOutput": true,

	"realtime_item": true, "thread_goal_updated": true, "guardian_assessment": true, "undo_completed": true,
	"Extension": true, "Sleep": true,
}

// partsOf reads content, which is a string or a list of parts.
func partsOf(content gjson.Result) (texts []string, images []replay.Image) {
	for _, item := range content.ForEach {
		text := item.Str
		for key, value := range reader.Members(item.Raw) {
			switch key {
			case "text":
				text = value.Text()
			case "image_url", "data":
				images = reader.AppendImage(images, value.Text())
			}
		}
		if strings.TrimSpace(text) != "" {
			texts = append(texts, text)
		}
	}
	return texts, images
}

func textOf(content gjson.Result, separator string) string {
	texts, _ := partsOf(content)
	return strings.Join(texts, separator)
}

package cursor

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// contextTags wrap what the harness sends with no query beside it.
var contextTags = []string{
	"timestamp", "user_info", "git_status", "rules", "agent_skills", "attached_files", "open_and_recently_viewed_files",
	"system_reminder", "system_notification", "cursor_commands", "manually_attached_skills", "image_files", "external_links",
	"agent_transcripts", "dynamic_tools", "context",
}

// followUps are the queries with which the harness wakes the agent.
var followUps = []string{"Briefly inform the user about the task result", "Perform any necessary follow-up actions"}

func (c *chat) user(text string, out *reader.Out) {
	context, query := splitQuery(text)
	events := []replay.Event{{Kind: replay.Prompt, Text: query}}
	notification, notified := reader.Tagged(context, "system_notification")
	if notified && query == "" || reader.StartsWithAny(query, followUps) {
		events = tasks(notification)
	} else if query == "" {
		return
	}
	stamp, _ := reader.Tagged(context, "timestamp")
	for _, event := range events {
		event.At = parseStamp(stamp)
		c.emit(event, out)
	}
}

// splitQuery separates what the user typed from what the harness put before it.
func splitQuery(text string) (context, query string) {
	context, query, wrapped := strings.Cut(text, "<user_query>")
	if !wrapped {
		return text, strings.TrimSpace(reader.Unwrap(text, contextTags...))
	}
	if end := strings.LastIndex(query, "</user_query>"); end >= 0 {
		query = query[:end]
	}
	return context, strings.TrimSpace(query)
}

// tasks reads the <task> elements of a notification, each a list of "key: value" lines.
func tasks(notification string) []replay.Event {
	var events []replay.Event
	for _, element := range strings.Split(notification, "<task>")[1:] {
		element, _, _ = strings.Cut(element, "</task>")
		field := func(key string) string {
			_, rest, _ := strings.Cut("\n"+element, "\n"+key+": ")
			value, _, _ := strings.Cut(rest, "\n")
			return strings.TrimSpace(value)
		}
		event := reader.Task("Background task", cmp.Or(field("title"), "Task "+field("task_id")), field("detail"))
		event.Task.Status = map[string]string{"success": "completed", "error": "failed", "aborted": "stopped"}[field("status")]
		events = append(events, event)
	}
	if len(events) == 0 {
		events = append(events, reader.Task("Background task", "A task finished", ""))
	}
	return events
}

// parseStamp reads "Monday, Aug 24, 2026, 3:01 PM (UTC-5)". Anything else is 0.
func parseStamp(stamp string) int64 {
	clock, zone, _ := strings.Cut(strings.TrimSuffix(strings.ReplaceAll(stamp, "\u202f", " "), ")"), " (UTC")
	local, err := time.Parse("Monday, Jan 2, 2006, 3:04 PM", clock)
	if err != nil {
		return 0
	}
	hourText, minuteText, _ := strings.Cut(zone, ":")
	hours, _ := strconv.Atoi(hourText)
	minutes, _ := strconv.Atoi(minuteText)
	if strings.HasPrefix(zone, "-") {
		minutes = -minutes
	}
	return max(local.Add(-time.Duration(hours*60+minutes)*time.Minute).UnixMilli(), 0)
}

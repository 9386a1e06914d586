package claudecode

import (
	"cmp"
	"fmt"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

func (s *step) system() {
	text := strings.TrimSpace(s.content.Str)
	switch s.subtype {
	case "turn_duration":
		s.end(replay.Clean)
	case "stop_hook_summary":
		// The summary follows a hook's refusal too, and then the work goes on.
		if s.Get("hookErrors.0").Exists() && !s.thread.SentBack {
			s.end(replay.Likely)
		} else if !s.thread.SentBack {
			s.end(replay.Clean)
		}
	case "compact_boundary":
		// Its parent links are not reliable, and file order is.
		s.under = nodeUnder(s.thread.Current)
		s.emit(replay.Event{Kind: replay.Compaction})
	case "api_error":
		stated := reader.First(s.Result, "error.error.error.message", "error.error.message", "error.message", "cause.code")
		cause := cmp.Or(stated, "no connection")
		text := fmt.Sprintf("API error, retry %d of %d: %s", s.Get("retryAttempt").Int(), s.Get("maxRetries").Int(), cause)
		s.emit(replay.Event{Kind: replay.Note, Text: text})
	case "model_fallback", "model_refusal_fallback":
		s.emit(replay.Event{Kind: replay.Note, Text: text})
	case "local_command":
		if !s.harness(text) {
			s.localCommand(text)
		}
	case "", "informational", "away_summary", "scheduled_task_fire", "microcompact_boundary", "bridge_status",
		"memory_saved", "agents_killed", "api_metrics", "permission_retry", "file_snapshot":
		s.rejected(text)
	default:
		if !s.rejected(text) {
			s.out.Unknown(s.Raw)
		}
	}
}

func (s *step) localCommand(text string) {
	if strings.HasPrefix(text, "/") {
		s.open(replay.Event{Kind: replay.Prompt, Text: text, Local: true})
		return
	}
	s.emit(replay.Event{Kind: replay.Output, ID: s.uuid, Text: text})
}

func (s *step) end(ending replay.Ending) {
	s.thread.Busy = false
	s.emit(replay.Event{Kind: replay.End, Ending: ending})
}

// attached reads the two attachments that are more than context for the model.
func (s *step) attached() {
	switch reader.Member(s.attachment, "type").Str {
	case "queued_command":
		s.deliver(reader.Blocks(s.attachment.Get("prompt")), s.attachment.Get("commandMode").Str, +1)
	case "skill_listing":
		s.out.Emit(&s.thread.Head, replay.Event{Kind: replay.Commands, At: s.at, Names: s.skills()})
	}
}

func (s *step) skills() []string {
	var names []string
	for _, name := range reader.Member(s.attachment, "names").Array() {
		names = append(names, name.Str)
	}
	if len(names) > 0 {
		return names
	}
	for line := range strings.Lines(reader.Member(s.attachment, "content").Str) {
		if item, listed := strings.CutPrefix(line, "- "); listed {
			name, _, _ := strings.Cut(strings.TrimSpace(item), " ")
			names = append(names, strings.TrimSuffix(name, ":"))
		}
	}
	return names
}

// queued reads the one queue operation that can be a message's only trace.
func (s *step) queued() {
	if s.Get("operation").Str == "remove" && s.Get("reason").Str == "absorbed_mid_turn" && s.content.Exists() {
		s.deliver(reader.Blocks(s.content), "", -1)
	}
}

// deliver shows a message that arrived mid-turn. Both an attachment (+1) and a
// queue operation (-1) may report it, in either order.
func (s *step) deliver(blocks []reader.Block, mode string, reporter int) {
	t, whole := s.thread, strings.TrimSpace(reader.JoinText(blocks))
	if t.Delivered == nil {
		t.Delivered = map[uint64]int{}
	}
	balance := t.Delivered[replay.KeyOf(whole)]
	t.Delivered[replay.KeyOf(whole)] += reporter
	if balance*reporter < 0 {
		return
	}
	if origin := s.attachment.Get("origin"); origin.Exists() {
		s.origin = origin
	}
	text, images := Typed(blocks)
	switch origin := s.origin.Get("kind").Str; {
	case origin != "human" && s.wokenBy(whole, cmp.Or(origin, mode), true):
	case origin != "" && origin != "human":
		s.open(otherSender(s.origin, text, true))
	case s.attachment.Get("isMeta").Bool(), text == "" && len(images) == 0:
	default:
		s.open(replay.Event{Kind: replay.Prompt, Text: text, Images: images, MidTurn: true})
	}
}

package codex

import (
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// The two records that report a reply, in either order.
const (
	byEvent = +1
	byItem  = -1
)

const planTag, planEnd = "<proposed_plan>", "</proposed_plan>"

func (s *step) replyEvent(texts []string, phase string) {
	s.ReplyEvents = true
	s.release()
	for _, text := range texts {
		s.sayOnce(text, phase, byEvent)
	}
}

// replyItem holds back a reply whose event is missing, since it may be a compaction's summary.
func (s *step) replyItem(item reader.Object) {
	if s.ReplyEvents && len(s.Turn.Copies) == 0 && !strings.Contains(item.Get("content").Raw, planTag) {
		s.release()
		s.HeldReply = &held{s.raw, s.at}
		return
	}
	s.reply(item)
}

func (s *step) reply(item reader.Object) {
	texts, _ := partsOf(item.Get("content"))
	for _, text := range texts {
		if message, found := relayed(text); found {
			s.wake(message)
		} else {
			s.sayOnce(text, item.Text("phase"), byItem)
		}
	}
}

// sayOnce shows the first of a reply's two records. Only the item has the plan,
// and they can differ further on, so they are matched by how their prose starts.
func (s *step) sayOnce(text, phase string, reporter int) {
	s.release()
	final := strings.HasPrefix(phase, "final")
	prose, plan := cutPlan(reader.Unwrap(text, "oai-mem-citation"))
	if prose != "" && s.isFirstCopy(replay.Label(prose), reporter) {
		s.say(prose, final)
	} else if prose != "" && final && !s.Turn.Answered {
		// Some versions give the phase to one record alone.
		s.emit(replay.Event{Kind: replay.Message, Join: replay.Append, Final: true})
	}
	if plan != "" && s.isFirstCopy(planTag+replay.Label(plan), reporter) {
		s.say(plan, final)
	}
}

func (s *step) isFirstCopy(label string, reporter int) bool {
	key := replay.KeyOf(label)
	balance := s.Turn.Copies[key]
	if balance+reporter == 0 {
		delete(s.Turn.Copies, key)
		return false
	}
	if s.Turn.Copies == nil {
		s.Turn.Copies = map[uint64]int{}
	}
	s.Turn.Copies[key] = balance + reporter
	return balance*reporter >= 0
}

func (s *step) say(text string, final bool) {
	s.work(replay.Event{Kind: replay.Message, Text: withoutMarkers(text), Final: final})
	s.Turn.Replied, s.Turn.Answered = true, final
}

// cutPlan takes a proposed plan out of a reply. Its tag counts only at the start of a line.
func cutPlan(text string) (prose, plan string) {
	before, rest, found := strings.Cut(text, planTag)
	if !found || before != "" && !strings.HasSuffix(before, "\n") {
		return strings.TrimSpace(text), ""
	}
	plan, after, _ := strings.Cut(rest, planEnd)
	return strings.TrimSpace(before + after), strings.TrimSpace(plan)
}

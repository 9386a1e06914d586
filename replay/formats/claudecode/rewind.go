package claudecode

import (
	"math"

	"turnfold/replay"
)

// markParent notes that the user's next input hung off the record's parent.
func (s *step) markParent() {
	if parent, known := s.file.Tree.find(s.parent); known {
		s.file.Tree.put(s.parent, parent|continued)
	}
}

// caveat reads the record that comes before a local or shell command.
func (s *step) caveat() {
	if s.under&continued == 0 {
		s.under |= reusable
	}
	s.markParent()
}

// noteRoot watches for a record that starts the tree afresh, as no compaction would.
func (s *step) noteRoot() {
	switch {
	case !s.root || s.summary || s.subtype == "compact_boundary" || s.thread.Key != "":
	case s.kind == "assistant":
		s.thread.Unlinked = true
	default:
		s.thread.Restarted = true
	}
}

// rewindBefore reports what the user went back past to type this opener. It is a rewind if
// the chat has gone on from its parent before, as far as a prompt or a shell command. Nothing
// less is, since parallel calls, local commands and compactions fork the tree too.
func (s *step) rewindBefore(opener replay.Event) {
	t := s.thread
	reused := s.under&reusable != 0 && (opener.Local || opener.Kind == replay.Shell)
	switch target := s.file.Openers[s.under.opener()].ID; {
	case s.under&continued != 0 && !reused && t.Prompted > s.under.opener():
		rewind := replay.Event{Kind: replay.Rewind, ID: target, At: s.at}
		if target == "" {
			rewind.Count = math.MaxInt32
		}
		s.out.Emit(&t.Head, rewind)
	case t.Restarted && !t.Unlinked && target != "" && opener.Text != "/clear":
		// Going back to before the first prompt leaves a second root, and so do some resumes.
		s.out.Emit(&t.Head, replay.Event{Kind: replay.Rewind, Doubtful: true, At: s.at})
	}
	t.Restarted = false
	if !opener.Local {
		t.Prompted = len(s.file.Openers)
	}
}

package library

import (
	"cmp"

	"turnfold/replay"
	"turnfold/store"
)

// elsewhere lists the events of the other versions of a session, its parent and their subagents, as far as the session lacks them.
func (s *Session) elsewhere(parent *store.Session) (events []replay.Event, err error) {
	top := cmp.Or(parent, s.Session)
	family, err := s.tx.Subagents(top)
	if err != nil {
		return nil, err
	}
	for _, member := range append(family, top) {
		lacking, err := s.tx.LackingEvents(member)
		if err != nil {
			return nil, err
		}
		events = append(events, lacking...)
	}
	if s.other == nil {
		return events, nil
	}
	shown, err := s.tx.ByKey(s.Key)
	if err != nil {
		return nil, err
	}
	transcript, err := s.tx.Transcript(shown)
	if err != nil {
		return nil, err
	}
	return append(events, transcript.Events...), nil
}

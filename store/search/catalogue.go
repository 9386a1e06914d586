package search

import (
	"sync"

	"turnfold/store"
)

// catalogue places texts in sessions, and subagents under their parents. A common
// word is in thousands of chunks, and joining them in SQL would be most of a search.
type catalogue struct {
	sync.Mutex
	segments map[int64]*loadedSegment
	sessions map[int64]*catalogued
	revision int64

	// chats counts the sessions that are no subagent, and size is of them all.
	chats, size float64
}

type catalogued struct {
	store.RankFacts
	// familySize includes its subagents'.
	familySize float64
	// slot numbers the sessions from 0.
	slot int
}

// session finds or adds a session. One that is out of scope is never filled in, and so has no turns.
func (c *catalogue) session(key int64) *catalogued {
	s := c.sessions[key]
	if s == nil {
		if c.sessions == nil {
			c.sessions = map[int64]*catalogued{}
		}
		s = &catalogued{slot: len(c.sessions)}
		c.sessions[key] = s
	}
	return s
}

func (c *catalogue) catchUp(t *store.Tx) error {
	revision, err := t.Revision()
	if err != nil || revision <= c.revision {
		return err
	}
	changed, err := t.ChangedSince(c.revision)
	if err != nil {
		return err
	}
	for _, facts := range changed {
		c.session(facts.Key).RankFacts = facts
	}
	c.revision = revision
	c.total()
	return nil
}

func (c *catalogue) total() {
	c.chats, c.size = 0, 0
	for _, s := range c.sessions {
		s.familySize = 0
	}
	for _, s := range c.sessions {
		top := c.topOf(s, 0)
		top.familySize += float64(s.Size)
		if c.size += float64(s.Size); top == s && s.HasTurns {
			c.chats++
		}
	}
}

// topOf returns the chat that a subagent belongs to, unless it comes to the session with the key stop on its way there.
func (c *catalogue) topOf(s *catalogued, stop int64) *catalogued {
	// A damaged file can make a session its own ancestor.
	for range len(c.sessions) {
		if s.Parent == 0 || s.Key == stop {
			break
		}
		parent := c.sessions[s.Parent]
		if parent == nil || !parent.HasTurns {
			break
		}
		s = parent
	}
	return s
}

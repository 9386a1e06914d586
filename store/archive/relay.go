package archive

import (
	"cmp"
	"slices"

	"turnfold/replay"
	"turnfold/store/db"
)

// A program that drives an agent keeps the chat too, under an id of its own. That relayed copy and the
// agent's original are one chat, which takes the original's agent and id. If the driver went through several
// of the agent's chats, it joins only the first that is found, so that each keeps its turns and its tokens.

// Relays says whether the session is a relayed copy of this chat, or a subagent in one.
func (c Chat) Relays(head replay.Head) bool {
	return head.Relayed && c.Key != 0 && c.Agent != head.Agent
}

// identifyRelayed prefers the original to the chat that the relayed session would be by itself.
func (t Tx) identifyRelayed(head replay.Head, machine Machine, own Chat) (Chat, error) {
	originals, err := t.chats(`WHERE key IN (SELECT chat FROM relays WHERE own_id = ?1 AND agent = ?2) AND agent <> ?2 AND machine = ?3`,
		machine.Scope(cmp.Or(head.Parent, head.ID)), head.Agent, string(machine))
	if err != nil {
		return own, err
	}
	if len(originals) > 0 {
		return originals[0], nil
	}
	// Forgetting one of two chats that were not known to be one leaves the other alone.
	if own.Forgotten {
		return own, nil
	}
	for _, id := range linkable(head) {
		originals, err := t.chats(`WHERE own_id = ? AND agent <> ? AND parent_id IN ('', ?) AND machine = ? ORDER BY id IS NULL, key`,
			id, head.Agent, anyParent, string(machine))
		if err != nil {
			return own, err
		}
		if len(originals) > 0 && (!originals[0].Forgotten || own.Key == 0) {
			return originals[0], nil
		}
	}
	return own, nil
}

// identifyOriginal finds the relayed chat that has been waiting for a new session, if there is one.
func (t Tx) identifyOriginal(head replay.Head, machine Machine, own Chat) (Chat, error) {
	if own.Key != 0 || head.Parent != "" {
		return own, nil
	}
	waiting, err := t.chatsWaitingFor(head.ID, machine)
	if len(waiting) == 0 {
		return own, err
	}
	return waiting[0], nil
}

func (t Tx) chatsWaitingFor(original string, machine Machine) ([]Chat, error) {
	// Hardly any has one, and the full query costs several times as much.
	if err := t.sql.Get(`SELECT 1 FROM relays WHERE original = ?`, db.Args(original), new(int)); err != nil {
		return nil, db.IgnoreNotFound(err)
	}
	return t.chats(`WHERE (key, agent) IN (SELECT chat, agent FROM relays WHERE original = ?) AND machine = ? ORDER BY key`,
		original, string(machine))
}

// linkable leaves out the ids that different chats can share.
func linkable(head replay.Head) []string {
	return slices.DeleteFunc(slices.Clone(head.Originals), func(id string) bool { return !globalID.MatchString(id) })
}

// NoteOriginals remembers a relayed chat's link, which its driver may know only while the agent runs.
func (t Tx) NoteOriginals(chat Chat, head replay.Head) error {
	for _, id := range linkable(head) {
		const note = `INSERT INTO relays VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`
		if err := t.sql.Exec(note, chat.Machine.Scope(head.ID), head.Agent, id, chat.Key); err != nil {
			return err
		}
	}
	return nil
}

// Join makes one chat of a relayed copy and its original, if Identify has just found that the session is either's other half.
// It returns the chats that are no more: the copy, if it was a chat by itself, and the copy's subagents, which the original has too.
func (t Tx) Join(c *Chat, i *Identity) (ended []int64, err error) {
	head := i.Head
	if c.Key == 0 || c.Agent == head.Agent {
		return nil, nil
	}
	relay := Chat{Agent: head.Agent, OwnID: head.ID}
	if !head.Relayed {
		relay, c.marks, c.lead = *c, nil, 0
		if err := t.Reidentify(c, i); err != nil {
			return nil, err
		}
	}
	parts, err := t.chats(`WHERE agent = ?1 AND ?2 IN (own_id, parent_id) AND id IS NOT NULL AND machine = ?3`,
		relay.Agent, relay.OwnID, string(c.Machine))
	if err != nil {
		return nil, err
	}
	for _, part := range parts {
		if err := t.absorb(c, part); err != nil {
			return nil, err
		}
		ended = append(ended, part.Key)
	}
	return ended, t.AddAlias(safeID(head.ID), c.Key, 0)
}

// absorb gives a chat all that another had: its versions, its ids and what the user did to it.
func (t Tx) absorb(c *Chat, part Chat) error {
	for _, table := range []string{"holdings", "aliases", "relays"} {
		if err := t.sql.Exec(`UPDATE OR IGNORE `+table+` SET chat = ? WHERE chat = ?`, c.Key, part.Key); err != nil {
			return err
		}
	}
	if c.Starred = c.Starred || part.Starred; part.ParentID == "" {
		c.Name = cmp.Or(c.Name, part.Name)
	}
	if err := t.sql.Exec(`UPDATE chats SET starred = ?, name = ? WHERE key = ?`, c.Starred, db.OrNull(c.Name), c.Key); err != nil {
		return err
	}
	if err := t.sql.Exec(`DELETE FROM chats WHERE key = ?`, part.Key); err != nil {
		return err
	}
	return t.AddAlias(part.ID, c.Key, 0)
}

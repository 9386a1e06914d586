package store

import "turnfold/store/archive"

// blockedInRelay is the activity of a row of sessions whose driver has put a question to the user, which the agent's own
// file need not record. If that file has gone on for a minute since, the chat was resumed without the driver.
const blockedInRelay = `(SELECT 'blocked' FROM copies WHERE session = sessions.key AND relayed IS NOT NULL AND waits
	AND newest + 60000 >= own_updated AND (SELECT present FROM versions WHERE versions.id = copies.version))`

// saveChat stores the chat that a draft is a copy of. A relayed copy and its original become one here.
func (b *Batch) saveChat(chat *archive.Chat, identity *archive.Identity) error {
	ended, err := b.Archive.Join(chat, identity)
	if err != nil {
		return err
	}
	if err := b.endSessions(*chat, ended); err != nil {
		return err
	}
	// A chat is recognised by what its original says.
	if !chat.Relays(identity.Head) {
		if err := b.Archive.SaveChat(chat, identity); err != nil {
			return err
		}
	}
	if identity.Head.Parent != "" {
		return nil
	}
	return b.Archive.NoteOriginals(*chat, identity.Head)
}

// endSessions removes those that have become part of another, and has their versions read again as its copies.
func (b *Batch) endSessions(heir archive.Chat, ended []int64) error {
	if len(ended) == 0 {
		return nil
	}
	if err := b.Invalidate(ended); err != nil {
		return err
	}
	for _, key := range ended {
		if err := b.deleteSession(key); err != nil {
			return err
		}
	}
	return b.copyMarks(heir)
}

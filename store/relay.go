package store

import "turnfold/store/archive"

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
	if err := b.Distrust(ended); err != nil {
		return err
	}
	for _, key := range ended {
		if err := b.deleteSession(key); err != nil {
			return err
		}
	}
	return b.copyMarks(heir)
}

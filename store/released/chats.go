package released

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"slices"

	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/ingest"
)

// sessionsPerWrite keeps each transaction short.
const sessionsPerWrite = 200

// moveSettings moves the words to hide and the team servers' tokens.
func (m *Migration) moveSettings(ctx context.Context) error {
	return m.old.Each(`SELECT name, value FROM settings`, nil, func(rows *sql.Rows) error {
		var name, value string
		if err := rows.Scan(&name, &value); err != nil {
			return err
		}
		return m.Cache.Archive.Set(ctx, name, value)
	})
}

// moveChats gives each session a chat, under its old id, before any file can take that.
func (m *Migration) moveChats(ctx context.Context) error {
	done := 0
	for some := range slices.Chunk(m.sessions, sessionsPerWrite) {
		m.Tell("Moving sessions, stars and names", done, len(m.sessions))
		identities := make([]*archive.Identity, len(some))
		for i, s := range some {
			events, err := s.events(m.old)
			if err != nil {
				return err
			}
			identities[i] = s.identity(events)
		}
		err := m.Cache.Write(ctx, func(b *store.Batch) error {
			for i, s := range some {
				if err := s.saveChat(b, identities[i]); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		done += len(some)
	}
	return nil
}

func (s *session) saveChat(b *store.Batch, identity *archive.Identity) (err error) {
	// A backup can be restored over an archive in which the chat has been forgotten since.
	if s.chat, err = b.Archive.Identify(identity); err != nil || s.chat.Forgotten {
		return err
	}
	if s.chat.Key == 0 {
		s.chat.ID = s.id
	}
	if err := b.Archive.SaveChat(&s.chat, identity); err != nil {
		return err
	}
	if s.starred {
		if err := b.Star(s.chat.Key, true); err != nil {
			return err
		}
	}
	if s.name != "" && s.chat.Name == "" {
		if err := b.Rename(s.chat.Key, s.name); err != nil {
			return err
		}
	}
	if s.leafTitle != "" && s.chat.TitleLeaf == "" {
		if err := b.Archive.SetTitleLeaf(s.chat.Key, s.head.Leaf); err != nil {
			return err
		}
	}
	return b.Archive.AddAlias(s.id, s.chat.Key, 0)
}

// moveForgotten leaves out the forgetting of a mere copy, whose original the old store still listed.
func (m *Migration) moveForgotten(ctx context.Context) error {
	const query = `SELECT agent, own_id, path, origin FROM forgotten f
		WHERE NOT EXISTS (SELECT 1 FROM sessions s WHERE s.own_id = f.own_id AND s.agent = f.agent AND s.origin = f.origin)`
	return m.Cache.Write(ctx, func(b *store.Batch) error {
		return m.old.Each(query, nil, func(rows *sql.Rows) error {
			var agent, ownID, path string
			var origin int64
			if err := rows.Scan(&agent, &ownID, &path, &origin); err != nil {
				return err
			}
			return b.Archive.AddForgotten(agent, ownID, path, uint64(origin))
		})
	})
}

// moveTitles keeps the titles that other files gave, as those files may be gone. It writes them as Claude Code does.
func (m *Migration) moveTitles(ctx context.Context) error {
	var lines bytes.Buffer
	for _, s := range m.sessions {
		if s.leafTitle == "" || s.head.Leaf == "" {
			continue
		}
		summary := map[string]string{"type": "summary", "leafUuid": s.head.Leaf, "summary": s.leafTitle}
		if err := json.NewEncoder(&lines).Encode(summary); err != nil {
			return err
		}
	}
	if lines.Len() == 0 {
		return nil
	}
	source := archive.Source{Path: m.Path, Part: "titles", Kind: archive.Events, Gone: true}
	return m.indexer.Add(ctx, []ingest.Converted{{Source: source, Content: func() ([]byte, error) { return lines.Bytes(), nil }}})
}

package archive

import (
	"errors"
	"strconv"
	"strings"

	"turnfold/store/db"
)

// VersionMark joins a chat's id to a version's. An agent's own id never holds it.
const VersionMark = "~v"

// VersionID is the id that opens one version of a chat.
func VersionID(chatID string, version int64) string {
	return chatID + VersionMark + strconv.FormatInt(version, 10)
}

// Resolve returns the chat that an id names, and the version if it names one.
func (t Tx) Resolve(id string) (chat Chat, version int64, err error) {
	if base, number, named := strings.Cut(id, VersionMark); named {
		if chat, err = t.chat(`WHERE id = ?`, base); err != nil {
			return chat, 0, err
		}
		err = t.sql.Get(`SELECT version FROM holdings WHERE chat = ? AND version = ? AND name = ''`, db.Args(chat.Key, number), &version)
		return chat, version, err
	}
	if chat, err = t.chat(`WHERE id = ?`, id); !errors.Is(err, db.ErrNotFound) {
		return chat, 0, err
	}
	if err := t.sql.Get(`SELECT chat, coalesce(version, 0) FROM aliases WHERE id = ?`, db.Args(id), &chat.Key, &version); err != nil {
		return chat, 0, err
	}
	chat, err = t.Chat(chat.Key)
	return chat, version, err
}

// AddAlias keeps an id working for a chat or, unless that is 0, for one of its versions. An id that another chat has is left alone.
func (t Tx) AddAlias(id string, chat, version int64) error {
	return t.sql.Exec(`INSERT INTO aliases SELECT ?1, ?2, nullif(?3, 0) WHERE NOT EXISTS (SELECT 1 FROM chats WHERE id = ?1)
		ON CONFLICT DO UPDATE SET version = coalesce(excluded.version, version) WHERE chat = excluded.chat`, id, chat, version)
}

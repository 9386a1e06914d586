package cursoreditor

import (
	"fmt"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// headerFields are those of a chat's entry in the list of chats that are kept.
var headerFields = []string{"name", "workspaceIdentifier", "subagentInfo", "unfinishedRunAt", "hasBlockingPendingActions"}

// placesUnder lists the rows whose keys start with a prefix that ends in a colon: the rest of each key, the row's number and its length.
const placesUnder = `SELECT substr(key, length(?1) + 1), rowid, octet_length(value)
	FROM cursorDiskKV WHERE key >= ?1 AND key < ?1 || char(127)`

// listChats reads no message. A chat's stamp has two parts: where its own row is and how long, and the same of its messages.
// Cursor writes that row as a turn starts and ends, so the messages are looked at only if it has changed or the chat is at work.
func listChats(query reader.Query, last map[string]string) ([]reader.StampedChat, error) {
	chats, err := listOldChats(query)
	if err != nil || !query.Has(chatTable) {
		return chats, err
	}
	headers, err := listHeaders(query)
	if err != nil {
		return nil, err
	}
	recent, err := recentChats(query)
	if err != nil {
		return nil, err
	}
	err = query(placesUnder, []any{composerKey}, func(row reader.Row) error {
		id := row.Text(0)
		own := fmt.Sprintf("%d %d %x,", row.Int(1), row.Int(2), replay.KeyOf(headers[id]))
		if strings.HasPrefix(last[id], own) && !recent[id] {
			chats = append(chats, reader.StampedChat{ID: id, Stamp: last[id]})
			return nil
		}
		chat, err := stampChat(query, id, own, headers[id])
		chats = append(chats, chat)
		return err
	})
	return chats, err
}

func stampChat(query reader.Query, id, own, header string) (reader.StampedChat, error) {
	c, sum := copier{query: query, id: id, places: map[uint64]uint64{}}, uint64(0)
	err := query(placesUnder, []any{bubbleKey + id + ":"}, func(row reader.Row) error {
		place := mix(uint64(row.Int(1)), uint64(row.Int(2)))
		c.places[replay.KeyOf(row.Text(0))], sum = place, sum+place
		return nil
	})
	if err != nil {
		return reader.StampedChat{}, err
	}
	composer, err := valueOf(query, chatTable, composerKey+id)
	if err != nil {
		return reader.StampedChat{}, err
	}
	// Most chats that are opened stay empty.
	if len(c.places) == 0 && !strings.Contains(composer, `"bubbleId"`) {
		return reader.StampedChat{ID: id, Stamp: own, Rows: func(reader.Keep) error { return nil }}, nil
	}
	// The row is fetched again, so that a first reading does not hold those of all chats.
	log := func(mark string, keep reader.Keep) (string, error) {
		composer, err := valueOf(query, chatTable, composerKey+id)
		if err != nil {
			return "", err
		}
		// The chat's own row comes first, and so wins.
		return c.copyFrom(mark, append(reader.Raw(composer).Fields(), reader.Raw(header).Fields()...), keep)
	}
	return reader.StampedChat{ID: id, Stamp: fmt.Sprintf("%s%x", own, mix(sum, replay.KeyOf(composer))), Log: log}, nil
}

// recentChats names those that have one of the newest rows. Their messages may be changing in place.
func recentChats(query reader.Query) (map[string]bool, error) {
	recent := map[string]bool{}
	err := query(`SELECT key FROM cursorDiskKV ORDER BY rowid DESC LIMIT 500`, nil, func(row reader.Row) error {
		if rest, found := strings.CutPrefix(row.Text(0), bubbleKey); found {
			id, _, _ := strings.Cut(rest, ":")
			recent[id] = true
		}
		return nil
	})
	return recent, err
}

// listHeaders gives what the list of chats says of each, by id.
func listHeaders(query reader.Query) (map[string]string, error) {
	headers := map[string]string{}
	list, err := item(query, headersKey)
	for _, header := range list.Raw("allComposers").Items() {
		fields := header.Fields()
		headers[fields.Text("composerId")] = fields.Only(headerFields...)
	}
	if err != nil || !query.Has(headerTable, "composerId", "value") {
		return headers, err
	}
	err = query(`SELECT composerId, value FROM composerHeaders`, nil, func(row reader.Row) error {
		headers[row.Text(0)] = reader.Raw(row.Text(1)).Fields().Only(headerFields...)
		return nil
	})
	return headers, err
}

// listOldChats lists those that a workspace's database holds whole.
func listOldChats(query reader.Query) (chats []reader.StampedChat, err error) {
	for _, form := range []struct{ key, list, id, messages string }{
		{oldComposersKey, "allComposers", "composerId", "conversation"}, {oldTabsKey, "tabs", "tabId", "bubbles"},
	} {
		value, err := item(query, form.key)
		if err != nil {
			return nil, err
		}
		for _, raw := range value.Raw(form.list).Items() {
			chat := raw.Fields()
			if id := chat.Text(form.id); len(chat.Raw(form.messages)) > len("[]") {
				log := func(mark string, keep reader.Keep) (string, error) {
					return copier{query: query, id: id}.copyFrom(mark, chat, keep)
				}
				chats = append(chats, reader.StampedChat{ID: id, Stamp: fmt.Sprintf("%x.", replay.KeyOf(string(raw))), Log: log})
			}
		}
	}
	return chats, nil
}

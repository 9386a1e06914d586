// Package cursoreditor reads the chats in the databases of Cursor's editor.
package cursoreditor

import (
	"path/filepath"

	"github.com/tidwall/gjson"

	"turnfold/replay/formats/reader"
)

const (
	databaseName = "state.vscdb"
	// Both tables are of keys and values, and hold sign-in tokens and settings too.
	itemTable = "ItemTable"
	chatTable = "cursorDiskKV"
	// headerTable lists the chats in newer versions.
	headerTable = "composerHeaders"
)

// The only keys, and starts of keys, that are ever read.
const (
	composerKey = "composerData:"
	bubbleKey   = "bubbleId:"
	contentKey  = "composer.content."
	headersKey  = "composer.composerHeaders"
	// In 2024, each workspace's database kept its own chats, in two lists.
	oldComposersKey = "composer.composerData"
	oldTabsKey      = "workbench.panel.aichat.view.aichat.chatdata"
)

// A chat is archived as a log: its opening, its messages and its status, and after each change the messages and the status that are new.
const (
	openingRow = "opening"
	bubbleRow  = "bubble"
	statusRow  = "status"
)

// Format reads the one database of today, and the workspaces' of 2024. Its sessions are Cursor's, like its transcripts.
var Format = reader.Format{
	Name:     "cursor-editor",
	Database: &reader.Database{Claims: claims, Chats: listChats, Tables: []string{itemTable, chatTable, headerTable}},
	NewLines: func(path string) reader.Lines { return &saved{folder: filepath.Dir(path)} },
	Roots: func(env reader.Env) []string {
		return []string{env.Config("Cursor/User/globalStorage/" + databaseName), env.Config("Cursor/User/workspaceStorage")}
	},
	Folders: []reader.Folder{
		{Name: "Cursor/User/globalStorage", Holds: []string{databaseName}},
		{Name: "Cursor/User/workspaceStorage", Holds: []string{"*/" + databaseName}},
	},
	Wants: reader.Named(databaseName),
}

func claims(query reader.Query) (bool, error) {
	return query.Has(chatTable, "key", "value") || query.Has(itemTable, "key", "value"), nil
}

func valueOf(query reader.Query, table, key string) (value string, err error) {
	err = query(`SELECT value FROM `+table+` WHERE key = ?`, []any{key}, func(row reader.Row) error {
		value = row.Text(0)
		return nil
	})
	return value, err
}

// item looks up an object in ItemTable, which may be missing.
func item(query reader.Query, key string) (reader.Object, error) {
	if !query.Has(itemTable) {
		return nil, nil
	}
	value, err := valueOf(query, itemTable, key)
	if err != nil || !gjson.Valid(value) {
		return nil, err
	}
	return reader.Raw(value).Fields(), nil
}

// Package crush reads the databases that Crush keeps in projects.
package crush

import (
	"io/fs"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"turnfold/replay/formats/reader"
)

const (
	agent         = "crush"
	dataFolder    = ".crush"
	databaseName  = "crush.db"
	sessionsTable = "sessions"
	messagesTable = "messages"
)

// Format reads a project's database.
var Format = reader.Format{
	Name: agent,
	Database: &reader.Database{
		Claims: reader.WithColumns(messagesTable, "session_id", "role", "parts", "finished_at"),
		Tables: []string{sessionsTable, messagesTable}, Chats: listChats, Rows: copyRows, Read: readRows,
	},
	Roots:     roots,
	InProject: dataFolder + "/" + databaseName,
	Wants:     reader.Named(databaseName),
	Folders:   []reader.Folder{{Name: dataFolder, Holds: []string{databaseName}}},
	Resume:    reader.ResumeWith("crush", "--session"),
}

// roots reads Crush's own list of its projects.
func roots(env reader.Env) (databases []string) {
	folder := env.Share("crush")
	if env.Is("windows") && env.Getenv("XDG_DATA_HOME") == "" {
		folder = env.Data("crush")
	}
	if chosen := env.Getenv("CRUSH_GLOBAL_DATA"); chosen != "" {
		folder = chosen
	}
	list, _ := fs.ReadFile(env.Disk, filepath.Join(folder, "projects.json"))
	for _, project := range gjson.GetBytes(list, "projects").Array() {
		data := project.Get("data_dir").Str
		if !filepath.IsAbs(data) {
			data = filepath.Join(project.Get("path").Str, data)
		}
		if filepath.IsAbs(data) {
			databases = append(databases, filepath.Join(data, databaseName))
		}
	}
	return databases
}

// listChats goes by sizes too, since a reply changes in place many times within one second of the clock.
func listChats(query reader.Query, _ map[string]string) ([]reader.StampedChat, error) {
	return query.Stamps(`SELECT s.id, max(m.updated_at) BETWEEN ?1 - 1 AND ?1, s.title, s.cost,
		count(*), max(m.updated_at), sum(octet_length(m.parts))
		FROM sessions s JOIN messages m ON m.session_id = s.id GROUP BY s.id ORDER BY s.rowid`, time.Now().Unix())
}

func copyRows(query reader.Query, id string, keep reader.Keep) error {
	const columns = "id role parts model created_at finished_at is_summary_message"
	if err := query.Copy(keep, messagesTable, columns, `session_id = ? ORDER BY rowid`, id); err != nil {
		return err
	}
	// A session's cost includes its subagents'.
	return query(`SELECT id, parent_session_id, title, cost - (SELECT total(cost) FROM sessions WHERE parent_session_id = ?1) AS own_cost
		FROM sessions WHERE id = ?1`, []any{id}, keep.Into(sessionsTable))
}

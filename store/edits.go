package store

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"turnfold/store/db"
)

var rooted = regexp.MustCompile(`^(/|~/|[A-Za-z]:/|\w+://)`)

// EditedPath is a file's path as the edits table has it, whichever system wrote it.
func EditedPath(dir, file string) string {
	file = strings.ReplaceAll(file, `\`, "/")
	if rooted.MatchString(file) {
		return path.Clean(file)
	}
	return path.Join(strings.ReplaceAll(dir, `\`, "/"), file)
}

// saveEdits records the files that the draft's turns changed, in one statement for all of them.
func (b *Batch) saveEdits(session int64, d *Draft) error {
	summary := &d.builder.Summary
	if !summary.Edited {
		return nil
	}
	if d.continues != nil {
		// A late result can take an edit back.
		args := Arguments{session}
		drafted := args.addList(slices.Collect(maps.Keys(d.turns)))
		if err := b.SQL.Exec(`DELETE FROM edits WHERE session = ?1 AND turn IN `+drafted, args...); err != nil {
			return err
		}
	}
	rows := [][3]any{}
	for n, turn := range d.turns {
		slices.Sort(turn.edited)
		for _, file := range slices.Compact(slices.Clone(turn.edited)) {
			if file != "" {
				file = EditedPath(summary.Dir, file)
				rows = append(rows, [3]any{n, file, strings.ToLower(path.Base(file))})
			}
		}
	}
	args := Arguments{session}
	listed := args.addJSON(rows)
	return b.SQL.Exec(`INSERT OR IGNORE INTO edits SELECT ?1, value ->> 0, value ->> 1, value ->> 2 FROM json_each(`+listed+`)`, args...)
}

var likeEscaper = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`, `*`, `%`)

// EditsAny is the condition that a row of edits is of one of these files. Each is the end of a path, in whole
// elements and any case. It may hold * for any text, or end in a slash for all that is in a folder.
func EditsAny(files []string, args *Arguments) string {
	either := make([]string, len(files))
	for i, file := range files {
		if strings.HasSuffix(file, "/") || strings.HasSuffix(file, `\`) {
			file += "*"
		}
		file = strings.TrimPrefix(strings.TrimPrefix(EditedPath("", file), "~"), "/")
		folder, name := path.Split(file)
		name = strings.ToLower(name)
		if strings.Contains(name, "*") {
			either[i] = `'/' || edits.path LIKE ` + args.Add("%/"+likeEscaper.Replace(file)) + ` ESCAPE '\'`
			continue
		}
		// LIKE knows the cases of ASCII alone, so the name is left to the index.
		pattern := "%/" + likeEscaper.Replace(folder) + strings.Repeat("_", len([]rune(name)))
		either[i] = `edits.name = ` + args.Add(name) + ` AND '/' || edits.path LIKE ` + args.Add(pattern) + ` ESCAPE '\'`
	}
	return `(` + strings.Join(either, " OR ") + `)`
}

// editedAny is the condition that a session, or a subagent of it, edited one of these files.
func editedAny(files []string, args *Arguments) string {
	editors := `(SELECT session FROM edits WHERE ` + EditsAny(files, args) + `)`
	return `+sessions.key IN ` + editors +
		` OR +sessions.key IN (SELECT parent_key FROM sessions WHERE parent_key IS NOT NULL AND +key IN ` + editors + `)`
}

// EditedFiles lists some of the edited files that the start of a name, or of a path's end, may go on to.
func (t *Tx) EditedFiles(typed string) ([]string, error) {
	folder, start := path.Split(strings.ReplaceAll(typed, `\`, "/"))
	const query = `SELECT ?2 || substr(path, -length(name)) FROM edits
		WHERE name >= ?3 AND name < ?3 || char(1114111) AND (?2 = '' OR '/' || path LIKE ?4 || name ESCAPE '\')
		AND (?1 IS NULL OR (SELECT ` + inScope + ` FROM sessions WHERE key = edits.session)) GROUP BY name ORDER BY name LIMIT 50`
	args := db.Args(t.cache.scope, folder, strings.ToLower(start), "%/"+likeEscaper.Replace(strings.TrimPrefix(folder, "/")))
	return db.Collect(t.SQL, query, args, db.ScanOne[string])
}

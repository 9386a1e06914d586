package search

import (
	"database/sql"
	"slices"
	"strings"

	"turnfold/store"
	"turnfold/store/chunk"
	"turnfold/store/db"
	"turnfold/store/search/segment"
	"turnfold/store/search/words"
)

// build reads the job's texts, and returns the blocks of their segment. Its chunks come first, and then its titles.
func (j *job) build(t *store.Tx, builder *segment.Builder) ([][]byte, error) {
	builder.Start(j.texts, j.size)
	var source passageReader
	var documents [classes]lines
	err := t.EachChunk(j.first, j.last, func(id, _ int64, events chunk.Chunk) {
		for _, p := range source.read(events) {
			documents[p.class] = p.appendIndexed(documents[p.class])
		}
		builder.AddText(id)
		for class, lines := range documents {
			builder.AddDocument(class, lines)
			documents[class] = lines[:0]
		}
	})
	if err != nil {
		return nil, err
	}
	err = t.SQL.Each(`SELECT id, text FROM titles WHERE id BETWEEN ? AND ?`, db.Args(j.first, j.last), func(rows *sql.Rows) error {
		var id int64
		var title string
		err := rows.Scan(&id, &title)
		builder.AddText(id)
		builder.AddDocument(int(titled), []string{title})
		return err
	})
	if err != nil {
		return nil, err
	}
	return builder.Finish(), nil
}

// appendIndexed appends what the index holds of a passage.
func (p *passage) appendIndexed(to lines) lines {
	to = append(to, p.lines...)
	// Words that a link's address parts follow one another on the page.
	if p.isMarkdown && slices.ContainsFunc(p.lines, func(line string) bool { return strings.Contains(line, "](") }) {
		return append(to, words.Unmarked(p.lines.joined()))
	}
	return to
}

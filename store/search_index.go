package store

import (
	"context"
	"database/sql"
	"runtime"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"turnfold/replay"
	"turnfold/store/words"
)

// indexBatchBytes bounds how long indexing holds the write lock, in bytes of events.
const indexBatchBytes = 16 << 20

// The two documents of a chunk. Prose is what was said, and ranks above work.
const (
	prose = iota
	work
)

var wordSets = sync.Pool{New: func() any { return new([2]words.Set) }}

// passage is the searchable text of one event, with any that continue it.
type passage struct {
	seq   int
	kind  replay.Kind
	class int
	text  string
}

func (c *chunk) passages() ([]passage, error) {
	var found []passage
	var parts [][]string
	_, err := c.each(nil, func(seq int, e *replay.Event) error {
		text, class := searchable(e)
		if text == "" {
			return nil
		}
		for i := len(found) - 1; e.Join == replay.Append && i >= 0; i-- {
			if found[i].kind == e.Kind {
				parts[i] = append(parts[i], text)
				return nil
			}
		}
		found, parts = append(found, passage{seq: seq, kind: e.Kind, class: class}), append(parts, []string{text})
		return nil
	})
	for i := range found {
		found[i].text = strings.Join(parts[i], "")
	}
	return found, err
}

func searchable(e *replay.Event) (text string, class int) {
	var parts []string
	add := func(texts ...string) {
		for _, text := range texts {
			if text != "" {
				parts = append(parts, text)
			}
		}
	}
	class = work
	switch e.Kind {
	case replay.Prompt, replay.Shell, replay.Task, replay.Rejection, replay.Message, replay.End:
		class = prose
	case replay.Dropped, replay.Unknown, replay.Damaged, replay.Decision:
		return "", work
	default:
	}
	add(e.Text)
	if e.Kind == replay.Result && isJSON(e.Text) && strings.Contains(e.Text, `\`) {
		addValues(e.Text, add)
	}
	if e.Task != nil {
		add(e.Task.Result)
	}
	if e.Outcome != nil {
		for _, answer := range e.Outcome.Answers {
			add(answer.Text)
		}
		for _, diff := range e.Outcome.Diffs {
			add(diff.Patch, diff.Old, diff.New)
		}
	}
	if tool := e.Tool; tool != nil {
		add(tool.Name, tool.Target, tool.Purpose, tool.Body)
		addValues(tool.Input, add)
		for _, diff := range tool.Diffs {
			add(diff.Patch, diff.Old, diff.New)
			if diff.Path != tool.Target {
				add(diff.Path)
			}
		}
		for _, todo := range tool.Todos {
			add(todo.Text)
		}
		for _, question := range tool.Questions {
			add(question.Text)
			for _, option := range question.Options {
				add(option.Label, option.Description)
			}
		}
	}
	return strings.Join(parts, "\n"), class
}

func isJSON(text string) bool {
	return strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") || strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]")
}

// addValues takes JSON apart, since an escape such as \n would join the word after it.
func addValues(input string, add func(...string)) {
	if !isJSON(input) {
		add(input)
		return
	}
	for len(input) > 0 {
		start := strings.IndexAny(input, `"0123456789`)
		if start < 0 {
			return
		}
		value := gjson.Parse(input[start:])
		add(value.String())
		input = input[start+max(len(value.Raw), 1):]
	}
}

// Unsearchable counts the chunks of events that search cannot find yet.
func (v *View) Unsearchable() (chunks int, err error) {
	err = v.get(`SELECT count(*) FROM chunks WHERE id > (SELECT searchable FROM counters)`, nil, &chunks)
	return chunks, err
}

// IndexSome makes some more of the store searchable, and returns how many chunks are left.
func (s *Store) IndexSome(ctx context.Context) (left int, err error) {
	var titles bool
	err = s.Read(ctx, func(v *View) (err error) {
		if left, err = v.Unsearchable(); err != nil {
			return err
		}
		return v.get(`SELECT EXISTS (SELECT 1 FROM sessions WHERE title IS NOT searchable_title)`, nil, &titles)
	})
	if err != nil || left == 0 && !titles {
		return 0, err
	}
	err = s.Write(ctx, func(b *Batch) (err error) {
		if err := b.indexTitles(); err != nil {
			return err
		}
		if err := b.indexChunks(); err != nil {
			return err
		}
		left, err = b.Unsearchable()
		return err
	})
	return left, err
}

func (b *Batch) indexTitles() error {
	type titled struct {
		key     int64
		title   string
		indexed bool
	}
	sessions, err := collect(b.transaction, `SELECT key, title, searchable_title IS NOT NULL FROM sessions WHERE title IS NOT searchable_title ORDER BY key`,
		nil, func(rows *sql.Rows, t *titled) error { return rows.Scan(&t.key, &t.title, &t.indexed) })
	sets := wordSets.Get().(*[2]words.Set)
	defer wordSets.Put(sets)
	for i := 0; err == nil && i < len(sessions); i++ {
		sets[0].Add(sessions[i].title)
		err = b.exec(`REPLACE INTO title_words (rowid, words) VALUES (?, ?)`, sessions[i].key, sets[0].Take())
	}
	if err != nil {
		return err
	}
	return b.exec(`UPDATE sessions SET searchable_title = title WHERE title IS NOT searchable_title`)
}

// indexChunks splits chunks into words on every core, and inserts them in
// order, which FTS5 needs to keep its work in memory.
func (b *Batch) indexChunks() error {
	ids, err := collect(b.transaction, `SELECT id FROM (SELECT id, sum(size) OVER (ORDER BY id) - size AS before
		FROM (SELECT id, size FROM chunks WHERE id > (SELECT searchable FROM counters) ORDER BY id LIMIT 4000)) WHERE before < ?`,
		args(indexBatchBytes), scanOne[int64])
	if err != nil || len(ids) == 0 {
		return err
	}
	chunks, err := collect(b.transaction, selectChunks+`WHERE id BETWEEN ? AND ? ORDER BY id`, args(ids[0], ids[len(ids)-1]), scanChunk)
	if err != nil {
		return err
	}
	documents := make([]chan [2]string, len(chunks))
	for i := range documents {
		documents[i] = make(chan [2]string, 1)
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0) + 1)
	group.Go(func() error {
		for i, ready := range documents {
			for class, document := range <-ready {
				if document == "" {
					continue
				}
				if err := b.exec(`INSERT INTO chunk_words (rowid, words) VALUES (?, ?)`, chunks[i].id*2+int64(class), document); err != nil {
					return err
				}
			}
		}
		return b.exec(`UPDATE counters SET searchable = ?`, ids[len(ids)-1])
	})
	for i := range chunks {
		group.Go(func() error {
			passages, err := chunks[i].passages()
			sets := wordSets.Get().(*[2]words.Set)
			defer wordSets.Put(sets)
			for _, p := range passages {
				sets[p.class].Add(p.text)
			}
			documents[i] <- [2]string{sets[prose].Take(), sets[work].Take()}
			return err
		})
	}
	return group.Wait()
}

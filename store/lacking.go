package store

import (
	"database/sql"
	"errors"
	"slices"
	"strings"

	"turnfold/replay"
	"turnfold/store/chunk"
	"turnfold/store/db"
)

// Only the best copy of a chat is cached whole. Of every other, the cache keeps
// just the events that the best one lacks, which is what search and redaction need.

// comparison finds what one copy of a chat lacks of others.
type comparison struct {
	tx *Tx
	// chunks are that copy's, and marks their content.
	chunks []Chunk
	marks  markSet
	// texts is its content in order, as far as another copy might hold only the start of it.
	texts []string
}

func (t *Tx) compareWith(chunks []Chunk) *comparison {
	return &comparison{tx: t, chunks: chunks, marks: marksOf(chunks...)}
}

// listChunks lists the chunks of one copy, without their data.
func (t *Tx) listChunks(where string, args ...any) ([]Chunk, error) {
	const query = `SELECT id, version, first_seq, hash, marks FROM chunks JOIN chunk_data USING (id) WHERE `
	return db.Collect(t.SQL, query+where+` ORDER BY version DESC, first_seq`, args, func(rows *sql.Rows, c *Chunk) error {
		return rows.Scan(&c.ID, &c.Version, &c.firstSeq, &c.hash, &c.marks)
	})
}

// eachRecord passes over a damaged chunk, whose version is still in the archive.
func (t *Tx) eachRecord(c Chunk, visit func(chunk.Record)) (err error) {
	if c.data == nil {
		if c, err = t.Chunk(c.ID); err != nil {
			return err
		}
	}
	err = c.Each(func(record chunk.Record) error {
		visit(record)
		return nil
	})
	if errors.Is(err, db.ErrDamaged) {
		return nil
	}
	return err
}

// EachLacking visits the events that only the session's other versions have, without their images.
func (t *Tx) EachLacking(session *Session, visit func(*replay.Event)) error {
	chunks, err := t.listChunks(`session = ? AND version > 0`, session.Key)
	if err != nil {
		return err
	}
	for _, c := range chunks {
		if err := t.eachRecord(c, func(record chunk.Record) { visit(record.Event) }); err != nil {
			return err
		}
	}
	return nil
}

// lacking returns the other copy's chunks, cut down to the events that this one lacks.
func (c *comparison) lacking(other []Chunk) (lacking []Chunk, err error) {
	differing := slices.DeleteFunc(slices.Clone(other), c.marks.holdsAll)
	if len(differing) == 0 {
		return nil, nil
	}
	if err := c.loadTexts(marksOf(other...)); err != nil {
		return nil, err
	}
	for _, whole := range differing {
		kept, next := chunk.Chunk{FirstSeq: whole.firstSeq}, whole.firstSeq
		var marks []byte
		err := c.tx.eachRecord(whole, func(record chunk.Record) {
			before := len(marks)
			if marks = c.appendLacking(marks, record); len(marks) == before {
				return
			}
			for ; next < record.Seq; next++ {
				kept.Add(nil)
			}
			kept.Add(record.Raw)
			next++
		})
		if err != nil {
			return nil, err
		}
		if len(marks) > 0 {
			lacking = append(lacking, sealChunk(kept, marks))
		}
	}
	return lacking, nil
}

func (c *comparison) appendLacking(marks []byte, record chunk.Record) []byte {
	eachContent(record.Event, record.Extra, func(content content) {
		if c.marks[content.mark] {
			return
		}
		// A database or a document is often seen while a text is still being written.
		at, _ := slices.BinarySearch(c.texts, content.text)
		canGrow := content.text != "" && record.Event.Kind != replay.Prompt
		if !canGrow || at == len(c.texts) || !strings.HasPrefix(c.texts[at], content.text) {
			marks = appendMark(marks, content.mark)
		}
	})
	return marks
}

// loadTexts reads only what the other copy does not have as it is.
func (c *comparison) loadTexts(other markSet) error {
	c.texts = nil
	for _, own := range c.chunks {
		if other.holdsAll(own) {
			continue
		}
		err := c.tx.eachRecord(own, func(record chunk.Record) {
			eachContent(record.Event, nil, func(content content) {
				if !other[content.mark] {
					c.texts = append(c.texts, content.text)
				}
			})
		})
		if err != nil {
			return err
		}
	}
	slices.Sort(c.texts)
	return nil
}

// keepLacking stores the events of a version's copy that the shown one lacks.
func (b *Batch) keepLacking(session, version int64, shown *comparison, chunks []Chunk) error {
	lacking, err := shown.lacking(chunks)
	if err != nil {
		return err
	}
	_, err = b.replaceChunks(session, version, lacking, true)
	return err
}

// narrowLacking drops from the other copies what the shown one has gained.
func (b *Batch) narrowLacking(session int64, gained []Chunk) error {
	others, err := b.listChunks(`session = ? AND version > 0`, session)
	if err != nil || len(others) == 0 {
		return err
	}
	shown := b.compareWith(gained)
	for _, chunks := range byVersion(others) {
		if err := b.keepLacking(session, chunks[0].Version, shown, chunks); err != nil {
			return err
		}
	}
	return nil
}

func byVersion(chunks []Chunk) (groups [][]Chunk) {
	for i, c := range chunks {
		if i == 0 || c.Version != chunks[i-1].Version {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], c)
	}
	return groups
}

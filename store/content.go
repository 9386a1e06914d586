package store

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"turnfold/replay"
)

// content is one thing that a reader of the chat would miss: a text, an image, a message's tokens or the project.
type content struct {
	mark uint64
	// text is empty for all but a text.
	text string
}

func eachContent(e *replay.Event, imageHashes []byte, visit func(content)) {
	var seed uint64
	switch e.Kind {
	case replay.Prompt:
		// The same words typed again are another prompt.
		seed = uint64(e.At)
	case replay.Shell, replay.Task, replay.Output, replay.Message, replay.Thinking, replay.Call, replay.Result, replay.Compaction:
	case replay.Spent:
		if e.ID != "" && e.Usage != nil {
			visit(content{mark: xxh3.HashStringSeed(e.ID, 1)})
		}
		return
	case replay.About:
		// Any folder will do, since a redacted export spells it otherwise.
		if e.Facts != nil && e.Facts.Dir != "" {
			visit(content{mark: 1})
		}
		return
	default:
		return
	}
	add := func(texts ...string) {
		for _, text := range texts {
			if text != "" {
				visit(content{xxh3.HashString(text) ^ seed, text})
			}
		}
	}
	addDiffs := func(diffs []replay.Diff) {
		for _, diff := range diffs {
			add(diff.Patch, diff.Old, diff.New)
		}
	}
	add(e.Text)
	if e.Tool != nil {
		add(e.Tool.Target, e.Tool.Body, e.Tool.Input)
		addDiffs(e.Tool.Diffs)
	}
	if e.Outcome != nil {
		addDiffs(e.Outcome.Diffs)
	}
	if e.Task != nil {
		add(e.Task.Result)
	}
	for hash := range slices.Chunk(imageHashes, hashSize) {
		visit(content{mark: binary.LittleEndian.Uint64(hash)})
	}
}

func appendMark(marks []byte, mark uint64) []byte {
	return binary.LittleEndian.AppendUint64(marks, mark)
}

// markSet holds the marks of some chunks' content.
type markSet map[uint64]bool

func marksOf(chunks ...Chunk) markSet {
	set := markSet{}
	for _, c := range chunks {
		for mark := range slices.Chunk(c.marks, 8) {
			set[binary.LittleEndian.Uint64(mark)] = true
		}
	}
	return set
}

func (s markSet) holdsAll(c Chunk) bool {
	for mark := range slices.Chunk(c.marks, 8) {
		if !s[binary.LittleEndian.Uint64(mark)] {
			return false
		}
	}
	return true
}

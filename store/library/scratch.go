package library

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/store/search"
)

// AmongOnly runs use on a library that holds these transcripts and nothing else, and that can only list and search.
// What it answers about redacted copies cannot depend on what they hide.
func AmongOnly(ctx context.Context, transcripts []*replay.Transcript, use func(*Library) error) (err error) {
	dir, err := os.MkdirTemp("", "turnfold-")
	if err != nil {
		return fmt.Errorf("making room for a search: %w", err)
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	cache, err := store.Open(ctx, filepath.Join(dir, "cache.db"), nil, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cache.Close()) }()
	only := &Library{cache: cache, search: &search.Index{Cache: cache}}
	if err := cache.Write(ctx, func(b *store.Batch) error { return mirrorAll(b, transcripts) }); err != nil {
		return err
	}
	if err := only.search.IndexAll(ctx); err != nil {
		return err
	}
	return use(only)
}

func mirrorAll(b *store.Batch, transcripts []*replay.Transcript) error {
	for _, transcript := range transcripts {
		// Two sessions may have a subagent of one name.
		for i, subagent := range transcript.Subagents {
			subagent.ID = transcript.ID + "/" + strconv.Itoa(i)
		}
		laidOut, err := store.LayOutMirror(transcript, transcript.UpdatedAt, 1)
		if err != nil {
			return err
		}
		if _, err := b.Mirror(laidOut); err != nil {
			return err
		}
	}
	return nil
}

package ingest

import (
	"cmp"
	"context"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// finish runs jobs to their end, beside whatever else the indexer is doing.
func (ix *Indexer) finish(ctx context.Context, jobs []job, with func(*worker, *result) error) (done []*result, err error) {
	for len(jobs) > 0 {
		results, err := ix.runJobs(ctx, jobs, with)
		if err != nil {
			return nil, err
		}
		jobs = nil
		for _, r := range results {
			if !r.unfinished() {
				done = append(done, r)
				continue
			}
			again := r.retry()
			if again == nil {
				return nil, archive.ErrChanged
			}
			jobs = append(jobs, again...)
		}
	}
	ix.Poke()
	return done, nil
}

// Dropped is what came of a file that was dropped on the page.
type Dropped struct {
	// Forgotten lists the chats that were left out.
	Forgotten []archive.Chat
	// Problem says why some or all of the file could not be read.
	Problem error
}

// Drop archives a file that will not stay where it is saved, as though it were at path.
func (ix *Indexer) Drop(ctx context.Context, saved, path string) (Dropped, error) {
	done, err := ix.finish(ctx, []job{{file: store.File{Path: saved}, droppedAs: path}}, nil)
	if err != nil {
		return Dropped{}, err
	}
	return Dropped{done[0].forgotten, done[0].problem}, nil
}

// Rebuild reads those of the versions that today's readers have not, without waiting for their turn.
func (ix *Indexer) Rebuild(ctx context.Context, versions []archive.Version) error {
	_, err := ix.finish(ctx, versionJobs(versions, false), nil)
	return err
}

// Clean cuts forgotten chats out of the sources that they share with others.
func (ix *Indexer) Clean(ctx context.Context) error {
	tainted, err := archive.Get(ctx, ix.Cache.Archive, archive.Tx.Tainted)
	if err != nil {
		return err
	}
	done, err := ix.finish(ctx, versionJobs(tainted, true), nil)
	for _, r := range done {
		err = cmp.Or(err, r.problem)
	}
	return err
}

// Converted is a source that turnfold wrote itself.
type Converted struct {
	Source archive.Source
	// Modified is in Unix milliseconds.
	Modified int64
	Content  func() ([]byte, error)
}

// Add archives and reads such sources.
func (ix *Indexer) Add(ctx context.Context, sources []Converted) error {
	jobs := make([]job, len(sources))
	for i := range sources {
		jobs[i].version = int64(i)
	}
	done, err := ix.finish(ctx, jobs, func(w *worker, r *result) error {
		c := sources[r.version]
		content, err := c.Content()
		if err != nil {
			return err
		}
		return w.readInput(r, input{source: c.Source, content: sectionOf(content), modified: c.Modified, converted: true})
	})
	for _, r := range done {
		err = cmp.Or(err, r.problem)
	}
	return err
}

// Replay reads one version's copy of a chat into memory.
func (ix *Indexer) Replay(ctx context.Context, version int64, ownID string) (*replay.Transcript, error) {
	stored, err := ix.Cache.Archive.Content(ctx, archive.ByID(version))
	if err != nil || stored.ID == 0 {
		return nil, cmp.Or(err, db.ErrNotFound)
	}
	file := formats.File{Path: stored.Source.Path, Modified: stored.Modified, Content: stored.From(ctx, 0)}
	source, err := formats.OpenPart(file, stored.Format)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	memory := formats.Memory{SideFiles: (&worker{ctx: ctx, cache: ix.Cache}).archivedSideFiles(stored.Source.Path)}
	if _, err := source.Read(ctx, &memory); err != nil {
		return nil, err
	}
	transcript := memory.Find(ownID)
	if transcript == nil && len(memory.Transcripts) > 0 && (len(memory.Transcripts) == 1 || memory.Transcripts[0].Relayed) {
		// A renamed file can give the chat another id, and a relayed copy has one.
		transcript = memory.Transcripts[0]
	}
	if transcript == nil {
		return nil, db.ErrNotFound
	}
	transcript.UpdatedAt = cmp.Or(transcript.UpdatedAt, stored.Modified)
	return transcript, nil
}

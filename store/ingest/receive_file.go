package ingest

import (
	"errors"
	"io"
	"path/filepath"

	"turnfold/replay/formats"
	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/db"
	"turnfold/store/feed"
)

// fetching is a job that reads from another machine, and the origin of what it reads.
type fetching struct {
	absentMachine
	*receiver
	worker  *worker
	fetcher *feed.Fetcher
}

func (r *receiver) run(w *worker, job *result) error {
	f := &fetching{receiver: r, worker: w, fetcher: r.conn.NewFetcher()}
	defer f.fetcher.Close()
	if w.remote = f; job.version != 0 {
		return w.readVersion(job)
	}
	job.look = store.Look{File: job.file, Parts: map[string]string{}}
	err := f.readFile(job)
	job.look.Whole = err == nil
	return err
}

func (f *fetching) latest(path, part string) (*archive.Content, error) {
	return f.main.Cache.Archive.Content(f.worker.ctx, func(t archive.Tx) (archive.Version, error) { return t.Latest(path, part) })
}

func (f *fetching) readFile(job *result) error {
	path := job.file.Path
	if formats.Needless(path, f.conn.SizeOf) {
		return formats.ErrEmpty
	}
	stored, err := f.latest(path, "")
	if err != nil {
		return err
	}
	// A slice that was not kept, as when it holds a forgotten chat, would be asked for again without end.
	reached, wasSliced := f.sliced.LoadAndDelete(path)
	whole := wasSliced && stored.Size < reached.(int64) && job.conflicts == 0
	fetched, err := f.fetcher.Transcript(job.file, stored, whole)
	in := input{source: archive.Source{Path: path, Kind: archive.File}, modified: fetched.File.Modified / 1e6}
	if job.hasParts = errors.Is(err, feed.ErrHasParts); job.hasParts {
		return f.readParts(job, in)
	} else if err != nil {
		return err
	}
	in.content, in.extends = fetched.Content, fetched.Grown
	err = f.worker.read(job, in, stored)
	if errors.Is(err, db.ErrDamaged) {
		return f.mend(job, in, stored)
	}
	if job.more = err == nil && fetched.More && job.problem == nil; job.more {
		f.sliced.Store(path, fetched.Content.Size())
	}
	return err
}

// mend has a file sent afresh, since what it would be added to is damaged.
func (f *fetching) mend(job *result, in input, stored *archive.Content) error {
	fetched, err := f.fetcher.Transcript(job.file, f.main.Cache.Archive.NoContent(), true)
	if err != nil {
		return err
	}
	in.content, in.extends = fetched.Content, false
	return f.worker.read(job, in, stored)
}

func (f *fetching) readParts(job *result, whole input) error {
	stored := func(part string) (*archive.Content, error) { return f.latest(job.file.Path, part) }
	return f.worker.readParts(job, whole, func(stamps map[string]string, visit func(formats.Part) error) error {
		return f.fetcher.Split(job.file.Path, stamps, stored, visit)
	})
}

// A call that fails because the connection has ended has ended the job's context too, so nothing is stored without its answer.

func (f *fetching) sideFile(folder, name string, stored *archive.Content) (store.File, []byte, bool) {
	fetched, err := f.fetcher.Side(folder, filepath.ToSlash(name), stored)
	fetched.File.Path = filepath.Join(folder, name)
	if err != nil {
		return fetched.File, nil, false
	}
	content, err := io.ReadAll(fetched.Content)
	return fetched.File, content, err == nil
}

func (f *fetching) attachments(folder string) []store.File {
	files, _ := f.conn.Attachments(folder)
	return files
}

func (f *fetching) repository(dir string) string {
	if known, asked := f.repositories.Load(dir); asked {
		return known.(string)
	}
	found := f.conn.Repository(dir)
	f.repositories.Store(dir, found)
	return found
}

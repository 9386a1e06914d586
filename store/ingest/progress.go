package ingest

import (
	"slices"
	"sync"
	"sync/atomic"

	"turnfold/store"
)

// Progress says how far indexing has got.
type Progress struct {
	// Scanned says that the folders have been looked at.
	Scanned bool
	// Read of Files changed files have been read.
	Read, Files int
	// Lengthy says that the work is worth a word. A live session's every line is not.
	Lengthy bool
	// Unsearchable counts the chunks that search cannot find yet.
	Unsearchable int
	// Folders lists the folders that could not be read.
	Folders []store.Problem
	// Failure says why nothing can be stored.
	Failure string
}

// Reading says whether sessions are still to come.
func (p Progress) Reading() bool { return !p.Scanned || p.Read < p.Files }

// reporter is what other goroutines may touch of an Indexer.
type reporter struct {
	sync.Mutex
	progress Progress
	// queued is the queue as it was when a lengthy batch began. Nothing writes to it.
	queued []job
	poked  chan struct{}
	roots  atomic.Pointer[[]string]
}

// Progress is safe to call at any time.
func (ix *Indexer) Progress() Progress {
	ix.reporter.Lock()
	defer ix.reporter.Unlock()
	return ix.reporter.progress
}

func (ix *Indexer) report(change func(*Progress)) {
	ix.reporter.Lock()
	change(&ix.reporter.progress)
	progress := ix.reporter.progress
	ix.reporter.Unlock()
	ix.Cache.Notify()
	if ix.OnProgress != nil {
		ix.OnProgress(progress)
	}
}

// count brings the files to be read up to date. It runs within report.
func (ix *Indexer) count(p *Progress) {
	const manyFiles, manyBytes = 10, 16 << 20
	jobs := ix.queue.jobs
	p.Files = p.Read + ix.queue.files()
	p.Lengthy = p.Lengthy || len(jobs) >= manyFiles || slices.ContainsFunc(jobs, func(j job) bool { return j.bytes > manyBytes })
	if ix.reporter.queued = nil; p.Lengthy && len(jobs) > 0 {
		ix.reporter.queued = jobs
	}
}

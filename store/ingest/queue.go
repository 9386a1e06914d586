package ingest

import (
	"cmp"
	"slices"
	"time"

	"turnfold/store"
	"turnfold/store/archive"
)

// The first batch is small so that the newest sessions show at once.
const (
	firstBatchBytes = 2 << 20
	maxBatchBytes   = 192 << 20
	// jobOverhead is what a job costs besides its bytes.
	jobOverhead = 48 << 10
)

// job is an agent's file to archive and read, or else a version in the archive to read.
type job struct {
	file    store.File
	version int64
	// source is the path that the version came from, if that is known.
	source string
	// unseen says that the archive most likely has nothing of the file.
	unseen bool
	// again has the version read even if the cache has it.
	again bool
	// droppedAs is the path that a file goes by, if it came through the page.
	droppedAs string

	// modified orders jobs, in Unix nanoseconds, and bytes is about how much there is to read.
	modified, bytes int64
	// conflicts counts the times that another writer got in its way.
	conflicts int
}

func versionJobs(versions []archive.Version, again bool) []job {
	jobs := make([]job, len(versions))
	for i, v := range versions {
		jobs[i] = job{version: v.ID, source: v.Source.Path, again: again, modified: time.UnixMilli(v.Modified).UnixNano(), bytes: v.Size}
	}
	return jobs
}

// queue holds jobs newest first, and one for each file or version.
type queue struct {
	jobs       []job
	batchBytes int64
}

func (q *queue) add(jobs []job) {
	if len(jobs) == 0 {
		return
	}
	type subject struct {
		path    string
		version int64
	}
	at := map[subject]int{}
	var merged []job
	for _, j := range slices.Concat(jobs, q.jobs) {
		of := subject{j.file.Path, j.version}
		if i, queued := at[of]; queued {
			merged[i].again = merged[i].again || j.again
			continue
		}
		at[of], merged = len(merged), append(merged, j)
	}
	slices.SortStableFunc(merged, func(a, b job) int { return cmp.Compare(b.modified, a.modified) })
	q.jobs = merged
}

// files counts those that the jobs are about. While the cache is made afresh, each has a job, and so has its copy in the archive.
func (q *queue) files() int {
	paths := make(map[string]bool, len(q.jobs))
	for _, j := range q.jobs {
		paths[cmp.Or(j.file.Path, j.source)] = true
	}
	return len(paths)
}

// take removes the next batch.
func (q *queue) take() []job {
	q.batchBytes = min(max(2*q.batchBytes, firstBatchBytes), maxBatchBytes)
	size, bytes := len(q.jobs), int64(0)
	for i, j := range q.jobs {
		// A large file waits for the next batch, so that those before it show first.
		if bytes += min(j.bytes, sliceBytes) + jobOverhead; i > 0 && bytes > q.batchBytes {
			size = i
			break
		}
	}
	batch := q.jobs[:size:size]
	q.jobs = q.jobs[size:]
	return batch
}

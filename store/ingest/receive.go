package ingest

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/feed"
)

const (
	// feedWorkers is more than most machines have cores, since each waits for the network most of the time.
	feedWorkers = 8
	// feedBatchBytes keeps a running session from waiting long behind a first feed.
	feedBatchBytes = 8 << 20
	// leftAlone is how long a file is not asked for again if it could not be read, or was sent in vain because its chat is forgotten.
	leftAlone = time.Minute
)

// Arrival says how far a feed has got.
type Arrival struct {
	// Listed says that the machine has told of all its files, of which Left are still to come.
	Listed bool
	Left   int
	// Folders lists those that cannot be read there.
	Folders []store.Problem
}

// receiver takes in what one connection offers.
type receiver struct {
	conn *feed.Conn
	// main is told what there is to make searchable, and jobs runs the feed's own.
	main, jobs *Indexer
	arrival    Arrival

	queue queue
	// known is each file as it was last read, and epoch the cache's when that was loaded.
	known map[string]store.File
	epoch int64
	// continuing has the new files that continue others. Only the archive can lend them those, so they wait for all else, and go in order.
	continuing map[string]store.File
	// waiting has the files that are to be asked for once their time in notBefore has come.
	waiting   map[string]store.File
	notBefore map[string]time.Time
	// projects are those that the machine was last told to look in.
	projects []string
	// sliced has the size that each log had reached when it was cut short, and repositories that of each folder.
	sliced, repositories sync.Map
}

// Receive archives and reads what another machine offers, beside whatever else the indexer is doing. It goes on until the
// connection ends if follow is set, and otherwise until nothing is left. Tell is called after each batch, and each second.
func (ix *Indexer) Receive(conn *feed.Conn, follow bool, tell func(Arrival)) error {
	ctx := conn.Context()
	r := &receiver{
		conn: conn, main: ix, jobs: &Indexer{Cache: ix.Cache, workers: feedWorkers},
		continuing: map[string]store.File{}, waiting: map[string]store.File{}, notBefore: map[string]time.Time{},
	}
	if err := replaceStatuses(ctx, ix.Cache, conn.Machine, store.Status{}, replay.Away); err != nil {
		return err
	}
	for tick := time.Tick(time.Second); ; {
		worked, err := r.step(ctx)
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return err
		}
		r.arrival.Left = len(r.queue.jobs) + len(r.continuing)
		if tell(r.arrival); worked {
			continue
		}
		if !follow && r.arrival.Listed {
			return nil
		}
		select {
		case <-ctx.Done():
		case <-conn.Arrived():
		case <-tick:
			r.enqueue(slices.Collect(maps.Values(r.waiting)))
		}
	}
}

// step takes the news, and does one batch of work if there is any.
func (r *receiver) step(ctx context.Context) (worked bool, err error) {
	if len(r.queue.jobs) == 0 {
		if err := r.reload(ctx); err != nil {
			return false, err
		}
	}
	if err := r.hear(ctx, r.conn.TakeNews()); err != nil {
		return false, err
	}
	if r.queueContinuing(); len(r.queue.jobs) == 0 {
		return r.nameProjects(ctx)
	}
	r.queue.batchBytes = min(r.queue.batchBytes, feedBatchBytes)
	results, err := r.jobs.runJobs(ctx, r.queue.take(), r.run)
	if err != nil {
		return false, err
	}
	for _, result := range results {
		r.note(result)
	}
	r.main.Poke()
	return true, nil
}

func (r *receiver) note(result *result) {
	path, look := result.file.Path, result.look
	switch {
	case result.unfinished():
		again := result.retry()
		if r.queue.add(again); again == nil && path != "" {
			r.waiting[path] = result.file
		}
	case look.Path != "":
		r.known[path] = look.File
		if look.Size < 0 {
			r.waiting[path] = result.file
		}
		if isUnreadable(result.problem) || len(result.forgotten) > 0 && !result.hasParts {
			r.notBefore[path] = time.Now().Add(leftAlone)
		}
	}
}

// reload takes in what the cache knows of the machine, if that is more than this receiver has told it.
func (r *receiver) reload(ctx context.Context) error {
	var files []store.File
	var sides []store.SideFile
	epoch, err := store.Get(ctx, r.main.Cache, func(t *store.Tx) (epoch int64, err error) {
		if epoch, err = t.Epoch(); err != nil || r.known != nil && epoch == r.epoch {
			return epoch, err
		}
		if files, err = t.Files(); err != nil {
			return epoch, err
		}
		sides, err = t.SideFilesFrom(r.conn.Machine.Path(""))
		return epoch, err
	})
	if err != nil || r.known != nil && epoch == r.epoch {
		return err
	}
	r.epoch, r.known = epoch, map[string]store.File{}
	for _, f := range files {
		if archive.MachineOf(f.Path) == r.conn.Machine {
			r.known[f.Path] = f
		}
	}
	// A chat that was forgotten may be wanted again.
	r.jobs.passed.Clear()
	clear(r.notBefore)
	r.enqueue(slices.Collect(maps.Values(r.conn.Offered())))
	// Where versions differ about a file, the newest has the last word.
	slices.SortFunc(sides, func(a, b store.SideFile) int { return cmp.Compare(a.Version, b.Version) })
	watched := make([]store.File, len(sides))
	for i, side := range sides {
		watched[i] = side.File
	}
	return r.conn.WatchSides(watched)
}

func (r *receiver) enqueue(files []store.File) {
	var jobs []job
	for _, f := range files {
		delete(r.waiting, f.Path)
		switch last, known := r.known[f.Path]; {
		case f.Size < 0 || last == f:
		case !known && formats.PlaceAmongParts(f.Path) != "":
			r.continuing[f.Path] = f
		case time.Now().Before(r.notBefore[f.Path]):
			r.waiting[f.Path] = f
		default:
			jobs = append(jobs, job{file: f, modified: f.Modified, bytes: min(max(f.Size-last.Size, 0), feed.SliceBytes)})
		}
	}
	r.queue.add(jobs)
}

func (r *receiver) queueContinuing() {
	if len(r.continuing) == 0 || len(r.queue.jobs) > 0 || !r.arrival.Listed {
		return
	}
	first := slices.MinFunc(slices.Collect(maps.Values(r.continuing)), func(a, b store.File) int {
		return cmp.Compare(formats.PlaceAmongParts(a.Path), formats.PlaceAmongParts(b.Path))
	})
	delete(r.continuing, first.Path)
	r.queue.add([]job{{file: first, modified: first.Modified}})
}

package ingest

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"turnfold/store"
)

const (
	// A poller looks every busyPoll until nothing has changed for busyFor, and then every idlePoll.
	busyPoll = 100 * time.Millisecond
	idlePoll = 500 * time.Millisecond
	busyFor  = 10 * time.Minute
	// Each look takes in the hotPaths that changed last. The rest take turns:
	// all of them within sweepTime, or sweepRate a second if there are too many for that.
	hotPaths  = 16
	sweepTime = 2 * time.Second
	sweepRate = 500
	// coarsestClock is the longest that a file system gives two changes the same time.
	coarsestClock = 2 * time.Second
)

// polled is a path as it was last seen.
type polled struct {
	last store.File
	// changed is when it, or anything under it, was last known to change, in Unix nanoseconds.
	changed  int64
	isFolder bool
	// names are a folder's entries, sorted.
	names []string
}

func absentFile(path string) store.File { return store.File{Path: path, Size: -1} }

func polledFile(f store.File) *polled { return &polled{last: f, changed: f.Modified} }

func polledFolder(f folder) *polled {
	return &polled{last: store.File{Path: f.path}, changed: f.newest, isFolder: true, names: namesOf(f.entries)}
}

func namesOf(entries []os.DirEntry) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// look returns what has changed: a file itself, or the entries that a folder has gained or lost. It opens no file.
func (p *polled) look() (changed []string) {
	path := p.last.Path
	if p.isFolder {
		return p.lookInside()
	}
	now := absentFile(path)
	if info, err := os.Lstat(path); err == nil {
		now = fileAt(path, info)
	}
	if now == p.last {
		return nil
	}
	p.last = now
	return []string{path}
}

func (p *polled) lookInside() (changed []string) {
	path := p.last.Path
	if info, err := os.Stat(path); err == nil {
		if info.ModTime().UnixNano() == p.last.Modified {
			return nil
		}
		if time.Since(info.ModTime()).Abs() > coarsestClock {
			p.last.Modified = info.ModTime().UnixNano()
		}
	}
	entries, _ := os.ReadDir(path) // a rescan reports a folder that cannot be read
	names := namesOf(entries)
	for _, name := range slices.Concat(lacking(p.names, names), lacking(names, p.names)) {
		changed = append(changed, filepath.Join(path, name))
	}
	p.names = names
	return changed
}

// lacking lists the names that are not among the sorted ones.
func lacking(sorted, names []string) (lacked []string) {
	for _, name := range names {
		if _, found := slices.BinarySearch(sorted, name); !found {
			lacked = append(lacked, name)
		}
	}
	return lacked
}

// poller finds changes by asking for sizes and times, at a cost that does not grow with the number of paths.
type poller struct {
	stop func()

	mutex  sync.Mutex
	byPath map[string]*polled
	all    []*polled
	// hot starts with the path that changed last, and next is where in all the sweep goes on.
	hot  []*polled
	next int
}

func startPoller(tell func(path string)) *poller {
	ctx, stop := context.WithCancel(context.Background())
	p := &poller{stop: stop, byPath: map[string]*polled{}}
	go func() {
		for {
			wait := p.interval()
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
			}
			for _, path := range p.look(wait) {
				tell(path)
			}
		}
	}()
	return p
}

func (p *poller) interval() time.Duration {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.hot) > 0 && time.Since(time.Unix(0, p.hot[0].changed)) < busyFor {
		return busyPoll
	}
	return idlePoll
}

// look does the work that is due after a wait, and returns the paths that have changed.
func (p *poller) look(waited time.Duration) (changed []string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	due := slices.Clone(p.hot)
	perSecond := min(float64(len(p.all))/sweepTime.Seconds(), sweepRate)
	for range min(int(perSecond*waited.Seconds())+1, len(p.all)) {
		p.next = (p.next + 1) % len(p.all)
		due = append(due, p.all[p.next])
	}
	for _, one := range due {
		if paths := one.look(); len(paths) > 0 {
			changed = append(changed, paths...)
			one.changed = time.Now().UnixNano()
			p.warm(one)
		}
	}
	return changed
}

// warm makes a path one of the hot ones, if it has changed lately enough.
func (p *poller) warm(one *polled) {
	if len(p.hot) == hotPaths && one.changed < p.hot[hotPaths-1].changed {
		return
	}
	if !slices.Contains(p.hot, one) {
		p.hot = append(p.hot, one)
	}
	slices.SortStableFunc(p.hot, func(a, b *polled) int { return cmp.Compare(b.changed, a.changed) })
	p.hot = p.hot[:min(len(p.hot), hotPaths)]
}

func (p *poller) add(paths []*polled) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, one := range paths {
		p.include(one)
	}
}

// replace drops all other paths. Those that stay keep their turn in the sweep, and what was last seen of them.
func (p *poller) replace(paths []*polled) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	before := p.byPath
	p.byPath, p.all, p.hot = make(map[string]*polled, len(paths)), nil, nil
	for _, one := range paths {
		if known := before[one.last.Path]; known != nil && known.isFolder == one.isFolder {
			one = known
		}
		p.include(one)
	}
}

func (p *poller) include(one *polled) {
	switch known := p.byPath[one.last.Path]; {
	case known == nil:
		p.byPath[one.last.Path], p.all = one, append(p.all, one)
		p.warm(one)
	case known.isFolder != one.isFolder:
		*known = *one
		p.warm(known)
	}
}

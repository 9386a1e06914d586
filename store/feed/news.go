package feed

import (
	"maps"
	"slices"

	"turnfold/store"
)

// inbox merges the news that has not been taken yet, so that a sender cannot pile it up.
type inbox struct {
	arrived chan struct{}
	// offered is every transcript that the sender has.
	offered      map[string]store.File
	files, sides map[string]store.File
	scan         *Scan
	statuses     *Statuses
}

func newInbox() inbox {
	return inbox{
		arrived: make(chan struct{}, 1),
		offered: map[string]store.File{}, files: map[string]store.File{}, sides: map[string]store.File{},
	}
}

func (c *Conn) hear(news *News) error {
	if news.Scan != nil && len(news.Scan.Problems) > PageItems || news.Statuses != nil && len(news.Statuses.Of) > PageItems {
		return violation("too long a list")
	}
	files, err := c.ownFiles(news.Files)
	if err != nil {
		return err
	}
	sides, err := c.ownFiles(news.Sides)
	if err != nil {
		return err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	in := &c.inbox
	for _, f := range files {
		if in.files[f.Path], in.offered[f.Path] = f, f; f.Size < 0 {
			delete(in.offered, f.Path)
		}
	}
	for _, f := range sides {
		in.sides[f.Path] = f
	}
	if max(len(in.offered), len(in.files), len(in.sides)) > MaxFiles {
		return violation("more than %d files", MaxFiles)
	}
	if news.Scan != nil {
		in.scan = &Scan{}
		for _, p := range news.Scan.Problems {
			in.scan.Problems = append(in.scan.Problems, store.Problem{Path: c.Machine.Path(plain(p.Path)), Cause: plain(p.Cause)})
		}
	}
	if news.Statuses != nil {
		in.statuses = news.Statuses
		in.statuses.Of = slices.DeleteFunc(in.statuses.Of, func(s Status) bool { return !isName(s.Agent) || !isName(s.ID) })
	}
	select {
	case in.arrived <- struct{}{}:
	default:
	}
	return nil
}

// ownFiles puts the machine's name before paths that came from it.
func (c *Conn) ownFiles(files []store.File) ([]store.File, error) {
	for i, f := range files {
		if !Sendable(f.Path) {
			return nil, c.fail("the path %q", plain(f.Path))
		}
		files[i].Path = c.Machine.Path(f.Path)
	}
	return files, nil
}

// Arrived signals that there is news to take.
func (c *Conn) Arrived() <-chan struct{} { return c.inbox.arrived }

// TakeNews returns all that has come since it was last called.
func (c *Conn) TakeNews() News {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	in := &c.inbox
	news := News{
		Files: slices.Collect(maps.Values(in.files)), Sides: slices.Collect(maps.Values(in.sides)),
		Scan: in.scan, Statuses: in.statuses,
	}
	in.files, in.sides, in.scan, in.statuses = map[string]store.File{}, map[string]store.File{}, nil, nil
	return news
}

// Offered is every transcript that the sender has told of, by its path.
func (c *Conn) Offered() map[string]store.File {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return maps.Clone(c.inbox.offered)
}

// SizeOf is that of an offered transcript, or -1.
func (c *Conn) SizeOf(path string) int64 {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if file, offered := c.inbox.offered[path]; offered {
		return file.Size
	}
	return -1
}

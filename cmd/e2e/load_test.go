package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// footprint is what the process holds once its garbage is gone.
func footprint() (goroutines int, heap uint64) {
	// The second collection empties sync.Pools.
	runtime.GC()
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return runtime.NumGoroutine(), memory.HeapAlloc
}

// It is not parallel, as it counts the whole process's goroutines and memory.
func TestManyReadersDuringIndexingAndAppends(t *testing.T) {
	const readers, downloaders, slack = 200, 16, 16 << 20
	w := newWorld(t)
	chat := w.writeArchive(1)[0]
	link := pathOfLink(w.ok("share", "chat-0", "--yes", "--follow"))
	s := w.serve()
	paths := []string{"/", "/sessions/chat-0", link, "/search?q=question", "/usage", "/recent",
		"/changes", "/sessions/chat-0/outline", link + "/export?format=md"}
	for _, path := range paths {
		s.page(path)
	}
	goroutines, heap := footprint()

	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: readers}}
	get := func(ctx context.Context, path string) error {
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, s.url+path, nil)
		request.Header.Set(asOwner[0], asOwner[1])
		answer, err := client.Do(request)
		if err != nil {
			return err
		}
		defer answer.Body.Close()
		if _, err = io.Copy(io.Discard, answer.Body); answer.StatusCode != http.StatusOK {
			return fmt.Errorf("status %d", answer.StatusCode)
		}
		return err
	}
	ctx, leave := context.WithCancel(t.Context())
	var reading sync.WaitGroup
	defer reading.Wait()
	defer leave()
	var served atomic.Int64
	for i := range readers {
		// A link allows only so many downloads at once, and the last path is one.
		paths := paths
		if i >= downloaders {
			paths = paths[:len(paths)-1]
		}
		reading.Go(func() {
			for ; ctx.Err() == nil; i++ {
				if err := get(ctx, paths[i%len(paths)]); err != nil && ctx.Err() == nil {
					t.Errorf("GET %s: %v", paths[i%len(paths)], err)
					leave()
				}
				served.Add(1)
				// Readers who never paused would leave a small machine no time to index.
				time.Sleep(200 * time.Millisecond)
			}
		})
	}
	archive := newWorld(t)
	sessions := len(archive.writeArchive(scaled(120)))
	must(t, os.Remove(chat.Path(archive.chats)))
	must(t, os.Rename(archive.chats, w.chats+"-older"))
	turns := 4
	for ; ctx.Err() == nil && served.Load() < int64(scaled(8*readers)); turns++ {
		w.write(chat.User("One more question").Answer("One more answer."))
		time.Sleep(100 * time.Millisecond)
	}
	eventually(t, "the archive is read", func() bool {
		return s.send(http.MethodGet, "/sessions/chat-1", nil, asOwner).status == http.StatusOK
	})
	// They leave in mid-request, as closed tabs do.
	leave()
	reading.Wait()
	client.CloseIdleConnections()

	listed := decoded[[]sessionJSON](w, "list", "--json")
	equal(t, "sessions", len(listed), sessions)
	equal(t, "turns", listed[slices.IndexFunc(listed, func(s sessionJSON) bool { return s.ID == chat.ID })].Totals.Turns, turns)
	lacks(t, s.errs.String(), "level=", "stopped")
	eventually(t, "goroutines and memory are back where they were", func() bool {
		goroutinesNow, heapNow := footprint()
		return goroutinesNow <= goroutines && heapNow <= heap+slack
	})
}

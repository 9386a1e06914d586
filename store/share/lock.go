package share

import (
	"context"
	"sync"
)

// linkLocks keeps a slow refresh from undoing a newer update. Each link has its own, so none waits for another.
type linkLocks struct {
	mutex sync.Mutex
	held  map[string]holder
}

type holder struct {
	interrupt func()
	released  chan struct{}
}

// try takes a link's lock if it is free, and otherwise returns who has it.
func (l *linkLocks) try(token string, interrupt func()) (release func(), other holder) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if other, taken := l.held[token]; taken {
		return nil, other
	}
	if l.held == nil {
		l.held = map[string]holder{}
	}
	released := make(chan struct{})
	l.held[token] = holder{interrupt, released}
	return func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		delete(l.held, token)
		close(released)
	}, holder{}
}

// take is for the owner. It interrupts a refresh, which may be stuck on a server.
func (l *linkLocks) take(token string) (release func()) {
	for {
		release, other := l.try(token, func() {})
		if release != nil {
			return release
		}
		other.interrupt()
		<-other.released
	}
}

// ifFree runs work unless the link is being updated. Its context ends when the owner wants the link.
func (l *linkLocks) ifFree(ctx context.Context, token string, work func(context.Context)) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if release, _ := l.try(token, cancel); release != nil {
		defer release()
		work(ctx)
	}
}

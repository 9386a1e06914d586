package handlers

import (
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

const keptForms = 256

// clicks makes an action that creates something safe to click twice.
type clicks struct {
	recent *lru.Cache[string, func() (string, error)]
}

func newClicks() *clicks {
	recent, _ := lru.New[string, func() (string, error)](keptForms) // the size is positive
	return &clicks{recent}
}

// once runs action for the first request with a key. Others wait for it and get its result. A failure may be tried again.
func (c *clicks) once(key string, action func() (string, error)) (string, error) {
	run := sync.OnceValues(action)
	if first, found, _ := c.recent.PeekOrAdd(key, run); found {
		return first()
	}
	result, err := run()
	if err != nil {
		c.recent.Remove(key)
	}
	return result, err
}

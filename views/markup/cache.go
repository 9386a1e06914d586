package markup

import (
	"hash/maphash"

	lru "github.com/hashicorp/golang-lru/v2"
)

// A live page draws the same text many times, and highlighting is slow.
const (
	cacheEntries   = 1024
	maxCachedBytes = 24 << 10
)

var (
	cache, _ = lru.New[uint64, string](cacheEntries)
	// A secret seed keeps an uploaded transcript from colliding with another's text.
	seed = maphash.MakeSeed()
)

func cached(kind, language, text string, render func() string) string {
	key := maphash.Comparable(seed, [3]string{kind, language, text})
	rendered, found := cache.Get(key)
	if !found {
		if rendered = render(); len(rendered) <= maxCachedBytes {
			cache.Add(key, rendered)
		}
	}
	return rendered
}

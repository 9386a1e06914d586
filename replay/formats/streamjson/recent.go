package streamjson

import "slices"

const recentKeys = 32

// recent remembers the last few hashes, so that saved state stays small.
type recent []uint64

func (r *recent) add(key uint64) { *r = append((*r)[max(len(*r)-recentKeys+1, 0):], key) }

// take forgets a key, and reports whether it was there.
func (r *recent) take(key uint64) bool {
	at := slices.Index(*r, key)
	if at >= 0 {
		*r = slices.Delete(*r, at, at+1)
	}
	return at >= 0
}

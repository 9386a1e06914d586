package redact

import "slices"

// roomFor doubles a full list. A text can hold a secret every few bytes, and append grows long lists slowly.
func roomFor[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return append(make([]T, 0, 2*len(list)+2), list...)
}

// mergeTail sorts a list whose first n items are in order. The rest are usually a few ordered runs, which makes it linear.
func mergeTail[T any](list []T, n int, compare func(a, b T) int) {
	const mostRuns = 6
	runEnd := func(at int) int {
		for at < len(list) && compare(list[at-1], list[at]) <= 0 {
			at++
		}
		return at
	}
	for n, runs := runEnd(max(n, 1)), 1; n < len(list); runs++ {
		if runs == mostRuns {
			slices.SortFunc(list[n:], compare)
		}
		end := runEnd(n + 1)
		mergeRuns(list[:end], n, compare)
		n = end
	}
}

// mergeRuns sorts a list that is in order before n, and from n on.
func mergeRuns[T any](list []T, n int, compare func(a, b T) int) {
	tail := slices.Clone(list[n:])
	for at := len(list) - 1; len(tail) > 0; at-- {
		if last := len(tail) - 1; n > 0 && compare(list[n-1], tail[last]) > 0 {
			list[at], n = list[n-1], n-1
		} else {
			list[at], tail = tail[last], tail[:last]
		}
	}
}

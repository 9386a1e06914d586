package redact

import "slices"

// roomFor doubles a full list. A text can hold a secret every few bytes, and append grows long lists slowly.
func roomFor[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return append(make([]T, 0, 2*len(list)+2), list...)
}

// mergeTail sorts a list whose first n items are in order. The rest usually are too, which makes it linear.
func mergeTail[T any](list []T, n int, compare func(a, b T) int) {
	for n = max(n, 1); n < len(list) && compare(list[n-1], list[n]) <= 0; {
		n++
	}
	if n >= len(list) {
		return
	}
	tail := slices.Clone(list[n:])
	slices.SortFunc(tail, compare)
	for at := len(list) - 1; len(tail) > 0; at-- {
		if last := len(tail) - 1; n > 0 && compare(list[n-1], tail[last]) > 0 {
			list[at], n = list[n-1], n-1
		} else {
			list[at], tail = tail[last], tail[:last]
		}
	}
}

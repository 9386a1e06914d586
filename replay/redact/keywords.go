package redact

// keywords finds any of a set of words in one pass, ignoring ASCII case. It is
// an Aho-Corasick automaton with every transition worked out beforehand.
type keywords[T any] struct {
	// column numbers the bytes that the words use. All others share column 0.
	column [256]uint8
	width  int
	// next holds each state's row. An entry is where the next state's row
	// starts, complemented if a word ends there.
	next []int32
	ends [][]keyword[T]
}

type keyword[T any] struct {
	text  string
	value T
}

func lower(b byte) byte {
	if isUpper(b) {
		return b + 'a' - 'A'
	}
	return b
}

func newKeywords[T any](words []keyword[T]) *keywords[T] {
	k := &keywords[T]{width: 1, ends: make([][]keyword[T], 1)}
	for _, word := range words {
		for _, b := range []byte(word.text) {
			if k.column[lower(b)] == 0 {
				k.column[lower(b)] = uint8(k.width)
				k.width++
			}
		}
	}
	for b := byte('A'); b <= 'Z'; b++ {
		k.column[b] = k.column[lower(b)]
	}
	k.next = make([]int32, k.width)
	for _, word := range words {
		k.insert(word)
	}
	k.link()
	return k
}

func (k *keywords[T]) insert(word keyword[T]) {
	state := 0
	for _, b := range []byte(word.text) {
		edge := state*k.width + int(k.column[b])
		if k.next[edge] == 0 {
			k.next[edge] = int32(len(k.ends))
			k.next, k.ends = append(k.next, make([]int32, k.width)...), append(k.ends, nil)
		}
		state = int(k.next[edge])
	}
	k.ends[state] = append(k.ends[state], word)
}

// link sends each missing transition where the longest suffix would go.
func (k *keywords[T]) link() {
	suffix := make([]int, len(k.ends))
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		state := queue[0]
		for column := range k.width {
			edge, fallback := &k.next[state*k.width+column], k.next[suffix[state]*k.width+column]
			if *edge == 0 {
				*edge = fallback
				continue
			}
			if state != 0 {
				suffix[*edge] = int(fallback)
				k.ends[*edge] = append(k.ends[*edge], k.ends[fallback]...)
			}
			queue = append(queue, int(*edge))
		}
	}
	for i, state := range k.next {
		if k.next[i] *= int32(k.width); len(k.ends[state]) > 0 {
			k.next[i] = ^k.next[i]
		}
	}
}

// find reports every occurrence, in the order in which they end.
func (k *keywords[T]) find(text string, found func(start, end int, value T)) {
	row, next := 0, k.next
	for i := range len(text) {
		if row = int(next[row+int(k.column[text[i]])]); row < 0 {
			row = ^row
			for _, word := range k.ends[row/k.width] {
				found(i+1-len(word.text), i+1, word.value)
			}
		}
	}
}

package redact

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// longestGap is the most spacing and markup that may lie between two letters of a word to hide.
const longestGap = 48

// wordMatcher finds the owner's words by their letters and digits alone.
type wordMatcher struct {
	first [256]*letterNode
	// literals are the words, such as C++, that have too few letters for that.
	literals []spelling
	used     bool
	// skipped holds the ASCII characters that start no word.
	skipped class
}

// letterNode is a byte of folded text, in a tree of the words.
type letterNode struct {
	letter byte
	next   []*letterNode
	// subjects are the words that end here.
	subjects []int32
	// joint says that a word has a space, a mark or a change of case before this letter.
	joint bool
}

func (n *letterNode) child(letter byte) *letterNode {
	for _, next := range n.next {
		if next.letter == letter {
			return next
		}
	}
	return nil
}

// anySubject is one of the words that go through the node.
func (n *letterNode) anySubject() int32 {
	for len(n.subjects) == 0 {
		n = n.next[0]
	}
	return n.subjects[0]
}

var respellings = []*strings.Replacer{
	strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "Ä", "Ae", "Ö", "Oe", "Ü", "Ue", "ø", "oe", "å", "aa"),
	strings.NewReplacer("&", " and "),
	strings.NewReplacer(" and ", " "),
}

func (m *wordMatcher) add(word string, subject int32) {
	word = norm.NFC.String(word)
	letterCount := 0
	for at := 0; at < len(word); {
		folded, size := foldAt(word, at)
		letterCount, at = letterCount+min(1, len(folded)), at+size
	}
	if letterCount < 3 && letterCount < utf8.RuneCountInString(word) {
		m.literals = append(m.literals, spelling{text: word, subject: subject})
		return
	}
	m.insert(word, subject)
	m.insert(norm.NFD.String(word), subject)
	for _, r := range respellings {
		m.insert(r.Replace(word), subject)
	}
}

func (m *wordMatcher) insert(word string, subject int32) {
	var node *letterNode
	joint := false
	for at := 0; at < len(word); {
		folded, size := foldAt(word, at)
		// Scripts with no spaces wrap anywhere.
		joint = joint || folded == "" || uppers[word[at]] && lowers.at(word, at-1) || len(folded) > 2
		for i := range len(folded) {
			next := m.first[folded[i]]
			if node != nil {
				next = node.child(folded[i])
			}
			if next == nil {
				if next = (&letterNode{letter: folded[i]}); node == nil {
					m.first[folded[i]] = next
				} else {
					node.next = append(node.next, next)
				}
			}
			node, next.joint, joint = next, next.joint || joint, false
		}
		at += size
	}
	if n := len(node.subjects); n == 0 || node.subjects[n-1] != subject {
		node.subjects, m.used = append(node.subjects, subject), true
	}
	for b := range byte(utf8.RuneSelf) {
		m.skipped[b] = m.first[b|' '] == nil
	}
}

func (m *wordMatcher) match(p cancelCheck, spans []span, text string) []span {
	for _, word := range m.literals {
		for at := 0; ; at += len(word.text) {
			i := strings.Index(text[at:], word.text)
			if i < 0 {
				break
			}
			at += i
			spans = append(spans, span{start: at, end: at + len(word.text), subject: word.subject})
		}
	}
	for at := 0; m.used && at < len(text) && !p.stopsAt(at); {
		if next := m.skipped.end(upTo(text, at+4096), at); next > at {
			at = next
			continue
		}
		if m.endsAtOnce(text, at) {
			at++
			continue
		}
		folded, size := foldAt(text, at)
		if folded != "" && m.first[folded[0]] != nil {
			spans = m.matchAt(spans, text, at)
		}
		at += size
	}
	return spans
}

// endsAtOnce says that two ASCII letters start no word, which is so at most places where the first does.
func (m *wordMatcher) endsAtOnce(text string, at int) bool {
	if !letters[text[at]] || !letters.at(text, at+1) {
		return false
	}
	node := m.first[text[at]|' ']
	return node == nil || len(node.subjects) == 0 && node.child(text[at+1]|' ') == nil
}

// matchAt follows the text down the tree. A gap where the word has none, as in Glo**bex**,
// counts only if the match is of whole words, or "ana" would be found in "plan a".
func (m *wordMatcher) matchAt(spans []span, text string, start int) []span {
	var node *letterNode
	split := false
	for at, end := start, start; at < len(text) && at-end <= longestGap; {
		if node != nil {
			at = skipMarkup(text, at)
		}
		if at == end && end-start >= beforeEllipsis && strings.HasPrefix(text[at:], "…") && len(node.subjects) == 0 {
			return append(spans, span{start: start, end: end, subject: node.anySubject()}) // a title cut it short
		}
		folded, size := foldAt(text, at)
		for i := range len(folded) {
			if node == nil {
				node = m.first[folded[i]]
			} else {
				node = node.child(folded[i])
			}
			if node == nil {
				return spans
			}
			if split = split || i == 0 && at > end && !node.joint; split && alnums.at(text, start-1) {
				return spans
			}
		}
		if at += size; folded == "" {
			continue
		}
		at = skipAccents(text, at)
		if end = at; !split || !alnums.at(text, end) {
			for _, subject := range node.subjects {
				spans = append(spans, span{start: start, end: end, subject: subject})
			}
		}
	}
	return spans
}

package ask

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// line is a line of prose, without its Markdown.
type line struct {
	text          string
	item, heading bool
	// afterGap says that code, a quotation or a table was left out just before it.
	afterGap bool
}

var (
	itemMark = regexp.MustCompile(`^(?:[-*+•]|\(?\d{1,2}[.)]|\(?[A-Da-d][.)])\s+`)
	link     = regexp.MustCompile(`!?\[([^\]]*)\]\([^)]*\)`)
	emphasis = strings.NewReplacer("**", "", "~~", "")
)

// proseOf leaves out code, quotations, tables and rules: what they hold is not said to the reader.
func proseOf(message string, yield func(line) bool) {
	fence, gap := "", false
	for text := range strings.Lines(message) {
		indented := strings.HasPrefix(text, "  ")
		switch text = strings.TrimSpace(text); {
		case fence != "":
			if strings.HasPrefix(text, fence) {
				fence = ""
			}
		case strings.HasPrefix(text, "```"), strings.HasPrefix(text, "~~~"):
			fence, gap = text[:len(text)-len(strings.TrimLeft(text, text[:1]))], true
		case text == "":
		case text[0] == '>', text[0] == '|', strings.Trim(text, "-*_= ") == "":
			gap = true
		default:
			if !yield(line{text: text, item: indented, afterGap: gap}) {
				return
			}
			gap = false
		}
	}
}

// plain takes the marks off a line. It is apart from proseOf, since few of a message's lines are looked at.
func (l line) plain() line {
	text := emphasis.Replace(l.text)
	if title := strings.TrimLeft(text, "#"); title != text && strings.HasPrefix(title, " ") {
		text, l.heading = title[1:], true
	}
	if mark := itemMark.FindString(text); mark != "" {
		text, l.item = text[len(mark):], true
	}
	if strings.Contains(text, "](") {
		text = link.ReplaceAllString(text, "$1")
	}
	l.text = text
	return l
}

// tail is the end of the line, as plain text.
func (l line) tail() line {
	l.text = strings.ToValidUTF8(l.text[max(len(l.text)-maxLine, 0):], "")
	return l.plain()
}

// FirstLine is the first thing that a message says, as plain text. A heading serves only if nothing follows it.
func FirstLine(message string) (first string) {
	proseOf(message, func(l line) bool {
		if l = l.plain(); !l.heading || first == "" {
			first = l.text
		}
		return l.heading
	})
	return strings.ReplaceAll(first, "`", "")
}

// sentences splits a line after each stop that is outside code and quotation marks.
func sentences(text string) (found []string) {
	start, closer := 0, rune(0)
	for i, r := range text {
		end := i + utf8.RuneLen(r)
		switch {
		case closer != 0:
			if r == closer {
				closer = 0
			}
		case closers[r] != 0 && strings.ContainsRune(text[end:], closers[r]):
			closer = closers[r]
		case strings.ContainsRune("。！？؟", r), strings.ContainsRune(".!?", r) && startsAfresh(text[i+1:]):
			found, start = append(found, strings.TrimSpace(text[start:end])), end
		}
	}
	if rest := strings.TrimSpace(text[start:]); strings.ContainsFunc(rest, unicode.IsLetter) {
		found = append(found, rest)
	}
	return found
}

var closers = map[rune]rune{'`': '`', '"': '"', '“': '”', '«': '»', '「': '」'}

// startsAfresh tells the stop of a sentence from that of "e.g." or of a file's name.
func startsAfresh(rest string) bool {
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(rest, " "))
	return strings.HasPrefix(rest, " ") && !unicode.IsLower(next)
}

// isQuestion goes by the mark of any script, which may be followed by a bracket or an emoji.
func isQuestion(sentence string) bool {
	isDecoration := func(r rune) bool { return strings.ContainsRune(" )）*_!\ufe0f", r) || unicode.Is(unicode.So, r) }
	sentence = strings.TrimRightFunc(sentence, isDecoration)
	last, size := utf8.DecodeLastRuneInString(sentence)
	before := sentence[:len(sentence)-size]
	switch last {
	case '?':
		return !strings.Contains(before[strings.LastIndexByte(before, ' ')+1:], "://")
	case '？', '؟', '፧', '\u037e':
		return true
	case ';':
		letter, _ := utf8.DecodeLastRuneInString(before)
		return unicode.Is(unicode.Greek, letter)
	case '。':
		return strings.HasSuffix(before, "すか") || strings.HasSuffix(before, "うか")
	}
	// Armenian puts its mark on the word that is asked about.
	return strings.ContainsRune(sentence, '՞')
}

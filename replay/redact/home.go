package redact

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// homes finds home folders, however their paths are written.
type homes struct {
	// logins holds the names of the session's home folders, and dashed those that agents write otherwise in a folder's name.
	logins, dashed map[string]bool
	// order lists the logins as they were found.
	order []string
	// own lists the spellings of this machine's home, if it is not in the usual place.
	own []string
}

func newHomes(own string) *homes {
	h := &homes{logins: map[string]bool{}, dashed: map[string]bool{}}
	own = strings.TrimRight(own, `/\`)
	if len(own) < 4 {
		return h
	}
	if logins := loginsIn(own); len(logins) == 0 || !strings.HasSuffix(own, logins[0]) {
		h.own = slices.Compact([]string{own, strings.ReplaceAll(own, `\`, "/"), dashed(own)})
	}
	if strings.Count(own, "/")+strings.Count(own, `\`) > 1 {
		h.learn([]string{own[strings.LastIndexAny(own, `/\`)+1:]})
	}
	return h
}

func (h *homes) learn(logins []string) {
	for _, login := range logins {
		if !h.logins[login] {
			login = strings.Clone(login)
			h.logins[login], h.order = true, append(roomFor(h.order), login)
			if !alnums.all(login) {
				h.dashed[dashed(login)] = true
			}
		}
	}
}

func dashed(path string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && alnums[r] {
			return r
		}
		return '-'
	}, path)
}

func (h *homes) match(spans []span, text string) []span {
	eachHomeFolder(text, func(start, end int) {
		if text[end] == '-' {
			if from, to, found := h.dashedAt(text, start, end); found {
				spans = append(spans, span{start: from, end: to})
			}
		} else if from, name, sure := homeAt(text, start, end); sure || name.end > 0 && h.logins[text[name.start:name.end]] {
			spans = append(roomFor(spans), span{start: from, end: name.end})
		}
	})
	for _, own := range h.own {
		for at := 0; ; at += len(own) {
			i := strings.Index(text[at:], own)
			if i < 0 {
				break
			}
			if at += i; isOwnHome(text, at, own) {
				spans = append(spans, span{start: at, end: at + len(own)})
			}
		}
	}
	return spans
}

// isOwnHome is careful with a home such as /root, which is also an ordinary folder's name.
func isOwnHome(text string, at int, own string) bool {
	end, distinct := at+len(own), separators.count(own) > 1
	if !strings.ContainsAny(own, `/\`) {
		return !alnums.at(text, at-1) && !alnums.at(text, end) && (distinct || byteAt(text, at-1) == '/' && byteAt(text, end) == '-')
	}
	next := byteAt(text, end)
	return !wordBytes[next] && (next != '.' && next != '-' || !wordBytes.at(text, end+1)) && (distinct || startsPath(text, at))
}

// dashedAt reads the folder names that agents make of a project's path.
func (h *homes) dashedAt(text string, start, end int) (from, to int, found bool) {
	to, known := wordBytes.end(text, end+1), false
	if text[start] == 'u' || to == end+1 {
		return 0, 0, false
	}
	for at, parts := to, 0; parts < 3; parts++ {
		if name := text[end+1 : at]; h.logins[name] || h.dashed[name] {
			to, known = at, true
		}
		if byteAt(text, at) != '-' {
			break
		}
		at = alnums.end(upTo(text, at+32), at+1)
	}
	from, before := start-1, byteAt(text, start-2)
	switch {
	case text[from] != '-':
		return start, to, strings.HasSuffix(text[:start], "projects/")
	case before == '-' && uppers.at(text, start-3) && !alnums.at(text, start-4):
		return start - 3, to, true
	}
	// On its own, --home-dir is a flag.
	return from, to, known || slashes[before] || !alnums[before] && (text[start] == 'U' || before != '-' && byteAt(text, to) == '-')
}

package redact

import (
	"slices"
	"strings"
)

// loginsIn lists the names of the folders that are surely homes.
func loginsIn(text string) (logins []string) {
	eachHomeFolder(text, func(start, end int) {
		if _, name, sure := homeAt(text, start, end); sure {
			logins = append(roomFor(logins), text[name.start:name.end])
		}
	})
	return logins
}

// eachHomeFolder visits each "home" and "Users" that has a separator on both sides.
func eachHomeFolder(text string, visit func(start, end int)) {
	for _, ending := range [...]string{"home", "sers"} {
		for at := 0; ; {
			i := strings.Index(text[at:], ending)
			if i < 0 {
				break
			}
			start := at + i
			if at = start + len(ending); ending == "sers" {
				if start--; byteAt(text, start)|' ' != 'u' {
					continue
				}
			}
			if separators.at(text, at) && separators.at(text, start-1) {
				visit(start, at)
			}
		}
	}
}

var (
	separators = classOf(`/\-`)
	slashes    = classOf(`/\`)
	loginTails = classOf(".@-")
	loginBytes = func() *class {
		c := classOf(alphanumeric + "_.@-")
		for b := 0x80; b < 0xe2; b++ {
			c[b] = true
		}
		for b := 0xe4; b < 0xef; b++ {
			c[b] = true
		}
		return c
	}()
	// sharedFolders sit among the home folders and name nobody.
	sharedFolders = []string{"Shared", "Public", "Default", "linuxbrew"}
)

// homeAt reads the path around a "home" or "Users". It is sure if the path starts as a home folder's does.
func homeAt(text string, start, end int) (from int, name span, sure bool) {
	if !slashes[text[start-1]] || !slashes[text[end]] {
		return 0, span{}, false
	}
	from = slashes.start(text, start)
	name.start = slashes.end(text, end)
	name.end = name.start + len(loginTails.trimRight(text[name.start:loginBytes.end(upTo(text, name.start+64), name.start)]))
	onDrive := byteAt(text, from-1) == ':' && letters.at(text, from-2) && !alnums.at(text, from-3)
	switch {
	case name.end == name.start || text[name.start] == '.' || slices.Contains(sharedFolders, text[name.start:name.end]):
		return 0, span{}, false
	case onDrive && text[start] != 'h':
		name.end = windowsNameEnd(text, name.end)
		return from - 2, name, true
	case text[start] == 'u':
		return 0, span{}, false
	}
	if byteAt(text, from-1) == ':' && start-from > 2 {
		from += 2 // file:///home
	}
	return from, name, startsPath(text, from) || isMount(lastOf(text[:from], longestMount))
}

// windowsNameEnd takes in a surname, which is told by the path going on, or the ~1 of a short name.
func windowsNameEnd(text string, end int) int {
	if byteAt(text, end) == '~' && digits.at(text, end+1) {
		return end + 2
	}
	for at, words := end, 0; words < 2 && byteAt(text, at) == ' ' && !lowers.at(text, at+1); words++ {
		if at = loginBytes.end(upTo(text, at+32), at+1); slashes.at(text, at) {
			return at
		}
	}
	return end
}

// startsPath tells /home/ana from src/home/index.ts and example.com/home/news.
func startsPath(text string, at int) bool {
	before := byteAt(text, at-1)
	return !dottedBytes[before] && before != '~' || before == '-' && !alnums.at(text, at-2) ||
		byteAt(text, at-2) == '\\' && (before == 'n' || before == 't') || byteAt(text, at-2) == '-' && uppers[before]
}

var mountBytes = classOf(alphanumeric + `_-./\$`)

// isMount says whether homes may lie under the path that text ends with: a short absolute one, a network share or a diff's a/ and b/.
func isMount(text string) bool {
	start := mountBytes.start(text, len(text))
	path := text[start:]
	switch {
	case len(path) == longestMount:
		return false
	case path == "a" || path == "b" || hasAnyPrefix(path, `\\`, "//wsl", "/wsl", `\wsl`) || path == "/System/Volumes/Data":
		return true
	case !strings.HasPrefix(path, "/"):
		return false
	}
	top, rest, _ := strings.Cut(path[1:], "/")
	return len(top) == 1 && rest == "" || slices.Contains(mounts, top) && !strings.Contains(rest, "/") && rest != "www"
}

const longestMount = 48

var mounts = strings.Fields("mnt cygdrive var usr export local net nfs afs gpfs lustre data data1 global cluster host Volumes")

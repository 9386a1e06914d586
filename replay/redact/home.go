package redact

import (
	"slices"
	"strings"
)

const userName = `[\pL\pN_](?:[\pL\pN_.@-]*[\pL\pN_])?`

var (
	unixHome = pattern(`^(?:/(?:Users|home)/|%2F(?:Users|home)%2F)(` + userName + `)`)
	// A name with a space in it is told by the path going on.
	windowsHome = pattern(`^[A-Za-z]:[\\/]+(?i:users)[\\/]+(?:(` + userName + `(?: \p{Lu}[\pL.]*){1,2})[\\/]|(` + userName + `(?:~\d)?))`)
	dashedHome  = pattern(`^-(?:Users|home)-[\pL\pN_]+`)
	// mount is what may come before a home folder in the same path.
	mount = pattern(`(?:^|[^\w.~/-])(?:(?:/mnt|/cygdrive)?/[a-zA-Z]|/var|/usr|/export|/System/Volumes/Data|[ab]|-[A-Za-z]|/*)$`)
)

// sharedFolders sit among the home folders and name nobody.
var sharedFolders = []string{"Shared", "Public", "Default", "linuxbrew"}

func homeChecks() []keyword[check] {
	return []keyword[check]{
		{"/users/", findHome}, {"/home/", findHome}, {"%2fusers%2f", findHome}, {"%2fhome%2f", findHome},
		{`:\users\`, findHome}, {"-users-", findDashedHome}, {"-home-", findDashedHome},
		{"projects/users-", findUndashedHome},
	}
}

func findHome(s *search, start, _ int) {
	if byteAt(s.text, start) == ':' {
		start++
	}
	if home := windowsHomeAt(s.text, start-2); home != "" {
		s.homes = append(s.homes, home)
		return
	}
	match := unixHome().FindStringSubmatch(s.text[start:min(len(s.text), start+128)])
	if match != nil && !slices.Contains(sharedFolders, match[1]) && startsPath(s.text, start) {
		s.homes = append(s.homes, strings.ReplaceAll(match[0], "%2F", "/"))
	}
}

// startsPath tells /home/ana from src/home/index.ts and example.com/home/news.
func startsPath(text string, at int) bool {
	before := byteAt(text, at-1)
	return !isToken(before) || text[at] == '%' && strings.HasSuffix(text[:at], "%2F") || mount().MatchString(text[max(0, at-24):at]) || before == '=' || before == '+'
}

func windowsHomeAt(text string, at int) string {
	if at < 0 || text[at+1] != ':' || isAlnum(byteAt(text, at-1)) {
		return ""
	}
	groups := windowsHome().FindStringSubmatchIndex(text[at:min(len(text), at+128)])
	if groups == nil {
		return ""
	}
	start, end := at+max(groups[2], groups[4]), at+max(groups[3], groups[5])
	if slices.Contains(sharedFolders, text[start:end]) {
		return ""
	}
	return text[at:end]
}

func windowsHomes(text string) (homes []string) {
	for at := 0; ; at += 2 {
		next := strings.Index(text[at:], `:\`)
		if next < 0 {
			return homes
		}
		at += next
		if home := windowsHomeAt(text, at-1); home != "" {
			homes = append(homes, home)
		}
	}
}

// findDashedHome reads the folder names that agents make of a project's path.
func findDashedHome(s *search, start, _ int) {
	home := dashedHome().FindString(s.text[start:min(len(s.text), start+128)])
	dashes := runStart(s.text, start, func(b byte) bool { return b == '-' })
	before := byteAt(s.text, dashes-1)
	switch {
	case home == "":
	case dashes == start-1 && isUpper(before) && !isAlnum(byteAt(s.text, dashes-2)):
		s.homes = append(s.homes, s.text[dashes-1:start]+home)
	// On its own, --home-dir is a flag.
	case before == '/' || before == '\\' || !isAlnum(before) && (home[1] == 'U' || dashes == start && byteAt(s.text, start+len(home)) == '-'):
		s.homes = append(s.homes, home)
	}
}

// findUndashedHome reads the same names where the leading dash is left off.
func findUndashedHome(s *search, _, end int) {
	if home := dashedHome().FindString("-" + s.text[end-len("users-"):min(len(s.text), end+128)]); home != "" {
		s.homes = append(s.homes, home)
	}
}

// homeTargets lists the ways in which a home folder is written.
func homeTargets(home string) []target {
	parts := strings.FieldsFunc(home, func(r rune) bool { return r == '/' || r == '\\' })
	if len(parts) == 0 || len(home) < 4 {
		return nil
	}
	if home[0] == '-' || strings.HasPrefix(home[1:], "--") {
		return []target{{text: home, fits: fitsDashed}, {text: home[1:], fits: startsProject}}
	}
	spellings := []string{strings.TrimRight(home, `/\`)}
	if drive := parts[0]; strings.HasSuffix(drive, ":") && len(parts) > 1 {
		spellings = append(spellings, strings.Join(parts, `\`), strings.Join(parts, `\\`), strings.Join(parts, "/"), "/"+strings.Join(parts[1:], "/"))
	}
	// A home such as /root is also an ordinary folder's name.
	distinct := len(parts) > 1
	var targets []target
	for _, path := range spellings {
		fits := func(text string, start, end int) bool {
			return endsName(text, end) && (distinct || startsPath(text, start))
		}
		fitsName := func(text string, start, end int) bool {
			return fitsDashed(text, start, end) && (distinct || byteAt(text, start-1) == '/' && byteAt(text, end) == '-')
		}
		targets = append(targets,
			target{text: path, fits: fits}, target{text: strings.ReplaceAll(path, "/", "%2F"), fits: fits},
			target{text: dashed(path), fits: fitsName}, target{text: strings.ReplaceAll(path, "/", "-"), fits: fitsName},
			target{text: dashed(path)[1:], fits: startsProject})
	}
	return targets
}

func dashed(path string) string {
	return strings.Map(func(r rune) rune {
		if r < 128 && isAlnum(byte(r)) {
			return r
		}
		return '-'
	}, path)
}

func endsName(text string, end int) bool {
	next := byteAt(text, end)
	return !isWord(next) && (next != '.' && next != '-' || !isWord(byteAt(text, end+1)))
}

func startsProject(text string, start, end int) bool {
	return strings.HasSuffix(text[:start], "projects/") && byteAt(text, end) == '-'
}

func fitsDashed(text string, start, end int) bool {
	return !isAlnum(byteAt(text, start-1)) && !isAlnum(byteAt(text, end))
}

package redact

import "strings"

var userInfoBytes = printableBut("\"'`<>/")

// findURLPasswords reads scheme://user:password@host, and the same with no scheme as database drivers write it.
func (s *scanner) findURLPasswords() {
	text := s.text
	for at := 0; !s.stopsAt(at); {
		i := strings.IndexByte(text[at:], '@')
		if i < 0 {
			return
		}
		start, end := userInfoBytes.start(text, at+i), userInfoBytes.end(text, at+i)
		at = end
		// A password may hold an @ itself.
		host := start + strings.LastIndexByte(text[start:end], '@')
		hasScheme := strings.HasSuffix(text[:start], "://")
		if !hasScheme && bareBytes.at(text, start-1) {
			// Or a slash, if nobody escaped it.
			from := max(0, start-48)
			if scheme := lastIndex(text[from:start], "://"); scheme >= 0 && isUserAndPassword(text[from+scheme+3:start]) {
				start, hasScheme = from+scheme+3, true
			}
		}
		user, password, found := strings.Cut(text[start:host], ":")
		switch {
		case hasScheme && (!found || len(password) < 2 || password == "x-oauth-basic") && gradeOf(user) >= hexadecimal && len(user) >= 16:
			s.add(tokenKind, start, start+len(user))
		case !found && !hasScheme && isOracleLogin(text, start, host):
			s.add(urlKind, start, host)
		case !found || host+1 == end:
		case hasScheme, hasAnyPrefix(text[host:], "@tcp(", "@unix("),
			user != "" && wordBytes.all(user) && chunkBytes.all(password) && gradeOf(password) >= passwordLike:
			s.addUnlessStandIn(urlKind, host-len(password), host)
		}
	}
}

// isOracleLogin tells user/password@host from a module's path and version.
func isOracleLogin(text string, start, host int) bool {
	before := lastOf(text[:max(0, start-1)], 32)
	user := wordBytes.start(before, len(before))
	afterUser := byteAt(text, start-1) == '/' && user < len(before) && !pathBytes.at(before, user-1)
	atVersion := digits.at(text, host+1) || digits.at(text, host+2)
	if !afterUser || atVersion || !chunkBytes.all(text[start:host]) {
		return false
	}
	g := gradeOf(text[start:host])
	return g >= passwordLike || g > standIn && (strings.HasSuffix(before[:user], "thin:") || strings.HasSuffix(before[:user], "sqlplus "))
}

// isUserAndPassword tells "ana:ab/" from a host with a port and a path.
func isUserAndPassword(text string) bool {
	user, rest, found := strings.Cut(text, ":")
	isPort := byteAt(rest, digits.end(rest, 0)) == '/' || hasAnyPrefix(rest, "$", "{", "<")
	return found && !isPort && dottedBytes.all(user) && bareBytes.all(rest)
}

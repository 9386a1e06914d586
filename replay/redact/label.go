package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// name is an identifier or a word that holds a label, as DB_PASSWORD does.
type name struct {
	start, end int
	sense      sense
	// flag says that it starts with a dash, and constant that it is in capitals.
	flag, constant bool
}

func (n name) kind() string {
	if n.sense&namesPassword != 0 {
		return passwordKind
	}
	return tokenKind
}

// needs is the least grade that a value must have when it is plainly assigned to the name.
func (n name) needs() grade {
	switch {
	case n.sense&ambiguous != 0 && n.sense&namesPassword == 0:
		return hexadecimal
	case n.sense&ambiguous != 0:
		return numbered
	}
	return plainWords
}

// findLabelled finds values by the words before them.
func (s *scanner) findLabelled() {
	text := s.text
	for at := 0; at < len(text) && !s.stopsAt(at); {
		start := at
		var found sense
		switch b := text[at]; {
		case letters[b]:
			at = wordEnd(text, at)
			found = labelSense(text, start, at)
		case b >= utf8.RuneSelf:
			at, found = foreignLabel(text, at)
			start = letters.start(text, start)
		default:
			at++
		}
		if found&namesService != 0 {
			found = namesToken | ambiguous
		}
		if found&signsIn != 0 {
			s.afterSignIn(start, at)
		}
		if found&namesSecret != 0 && start >= max(s.valueEnd, s.nameEnd) {
			n, isLabel := nameAround(text, start, at, found)
			if strings.HasSuffix(text[:n.end], "-stdin") {
				s.takePiped(n)
			}
			if at = max(at, n.end); isLabel {
				s.afterLabel(n)
			}
		}
	}
}

// labelSense also knows the labels that are written as one word, such as PGPASSWORD, or as several.
func labelSense(text string, start, end int) sense {
	word := text[start:end]
	if (word == "BY" || word == "by") && isIdentifiedBy(lastOf(text[:start], 96)) {
		return namesPassword
	}
	if found := senseOf(word); found != 0 || len(word) < 4 {
		return found
	}
	endsIn := func(suffix string) bool { return strings.EqualFold(lastOf(word, len(suffix)), suffix) }
	switch word[len(word)-1] | ' ' {
	case 'd', 't':
		if endsIn("password") || endsIn("passwd") || endsIn("pwd") || endsIn("secret") || endsIn("passwort") {
			return namesPassword
		}
	case 'n':
		if endsIn("token") {
			return namesToken
		}
	case 's', 'w':
		if endsIn("pw") || endsIn("pass") && !endsIn("bypass") && !endsIn("compass") && !endsIn("rpass") && !endsIn("wpass") && !endsIn("hpass") {
			return namesPassword
		}
	case 'y', 'h':
		if endsIn("key") && senseOf(word[:len(word)-3])&qualifier != 0 || endsIn("auth") && senseOf(word[:len(word)-4])&qualifier != 0 {
			return namesToken
		}
	case 'e':
		before := wordBefore(text, start)
		if endsIn("passe") && (before == "de" || before == "De") || endsIn("phrase") && (before == "seed" || senseOf(before)&qualifier != 0) {
			return namesPassword
		}
	}
	return 0
}

// isIdentifiedBy says whether text leads up to the BY of SQL's IDENTIFIED BY.
func isIdentifiedBy(text string) bool {
	return strings.Contains(lastOf(text, 48), "IDENTIFIED ") ||
		strings.Contains(lastOf(text, 48), "identified ") && (strings.Contains(text, "user ") || strings.Contains(text, "grant "))
}

// foreignLabels are the labels that are not all ASCII, from their first such letter on, in lower case.
var foreignLabels = func() map[rune][]string {
	byFirst := map[rune][]string{}
	const labels = `пароль|пароля|паролем|токен|ключ|секрет|密码|密碼|口令|密钥|秘钥|金鑰|令牌|パスワード|暗証番号|トークン|비밀번호|암호|토큰|` +
		`şifre|ña|ło|ösenord|ật khẩu|κωδικός|סיסמה|كلمة المرور|كلمة السر|رمز عبور|पासवर्ड|รหัสผ่าน`
	for word := range strings.SplitSeq(labels, "|") {
		first, size := utf8.DecodeRuneInString(word)
		for _, r := range []rune{first, unicode.ToUpper(first)} {
			byFirst[r] = append(byFirst[r], word[size:])
		}
	}
	return byFirst
}()

// stems are what must come before the labels that start in ASCII.
var stems = map[rune]string{'ñ': "contrase", 'ł': "has", 'ö': "l", 'ậ': "m"}

func foreignLabel(text string, at int) (end int, found sense) {
	r, size := utf8.DecodeRuneInString(text[at:])
	for _, rest := range foreignLabels[r] {
		stem := stems[r]
		if strings.EqualFold(upTo(text[at+size:], len(rest)), rest) && strings.EqualFold(lastOf(text[:at], len(stem)), stem) {
			return at + size + len(rest), namesPassword
		}
	}
	return at + size, 0
}

// nameAround reads the whole name that a label is part of. The last label in it decides its sense.
func nameAround(text string, start, end int, found sense) (n name, isLabel bool) {
	const reach = 64
	from := max(0, start-reach)
	n = name{start: from + nameBytes.start(text[from:], start-from), end: nameBytes.end(upTo(text, end+reach), end)}
	before := senseOf(wordBefore(text, start))
	described, followed, previous := false, false, found
	for word := range wordsIn(text[end:n.end]) {
		switch next := labelSense(word, 0, len(word)); {
		case next&namesSecret != 0 && next&ambiguous == 0:
			found, before, described, followed = next, previous, false, false
		case next&namesSecret != 0 && previous&qualifier != 0 && found&ambiguous != 0:
			found, described, followed = next&^ambiguous, false, false
		case next&namesSecret != 0:
			// SECRET_KEY and password_salt keep their first sense.
			described, followed = false, false
		default:
			described, followed = described || next&aboutLabel != 0, true
		}
		previous = senseOf(word)
	}
	whole := text[n.start:n.end]
	n.sense, n.flag, n.constant = found, whole[0] == '-', lowers.count(whole) == 0 && uppers.count(whole) > 0
	switch {
	case before&qualifier != 0, found&namesPassword != 0 && n.start < start && n.constant:
		n.sense &^= ambiguous
	case followed && !n.constant:
		n.sense |= ambiguous
	}
	if byteAt(text, n.start-1) == ':' && digits.at(text, n.start-2) && byteAt(text, n.end) == ':' {
		return n, false // a part of an ARN
	}
	// In a sentence, "the wrong password" may still have its value beside it.
	return n, !described && (before&harmless == 0 || n.start == start && found&namesPassword != 0)
}

package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// foreignLabels are the labels that are not all ASCII, from their first such letter on, in lower case.
var foreignLabels = func() map[rune][]string {
	byFirst := map[rune][]string{}
	const labels = `пароль|пароля|паролем|токен|ключ|секрет|` +
		`密码|密碼|口令|密钥|秘钥|金鑰|令牌|` +
		`パスワード|暗証番号|トークン|비밀번호|암호|토큰|` +
		`şifre|ña|ło|ösenordet|ösenord|é api|üssel|ật khẩu|` +
		`κωδικός|סיסמה|كلمة المرور|كلمة السر|رمز عبور|पासवर्ड|รหัสผ่าน`
	for word := range strings.SplitSeq(labels, "|") {
		first, size := utf8.DecodeRuneInString(word)
		for _, r := range []rune{first, unicode.ToUpper(first)} {
			byFirst[r] = append(byFirst[r], word[size:])
		}
	}
	return byFirst
}()

// stems are what must come before the labels that start in ASCII.
var stems = map[rune]string{'ñ': "contrase", 'ł': "has", 'ö': "l", 'é': "cl", 'ü': "schl", 'ậ': "m"}

func foreignLabel(text string, at int) (end int, found sense) {
	r, size := utf8.DecodeRuneInString(text[at:])
	if size <= 1 {
		return at + size, 0
	}
	for _, rest := range foreignLabels[r] {
		stem := stems[r]
		if strings.EqualFold(upTo(text[at+size:], len(rest)), rest) && strings.EqualFold(lastOf(text[:at], len(stem)), stem) {
			return at + size + len(rest), namesPassword
		}
	}
	return at + size, 0
}

package redact

import (
	"regexp"
	"strings"
)

// reach is how far past its keyword a rule may read.
const reach = 4096

// rule finds what betterleaks misses. Its expression is matched where a keyword
// starts, and the last group that matches is the secret.
type rule struct {
	name       string
	keywords   string
	expression string
	// accept may refuse a value, given the text that leads up to it.
	accept func(label, value string) bool
	// suffix lets the keyword end a longer word.
	suffix bool
}

const (
	quotedValue = `"([^"\n]{3,200})"|'([^'\n]{3,200})'`
	looseValue  = `(?:` + quotedValue + "|([^\\s\"'`]{3,}))"
)

// The vendors' rules go by prefix and not by exact length, so that they also
// find new variants, and keys that a terminal or a log has cut short.
var rules = []rule{
	vendor("Anthropic API key", "sk-ant-", `sk-ant-[\w-]{16,}`),
	vendor("OpenAI API key", "sk-proj- sk-svcacct- sk-admin-", `sk-[a-z]+-[\w-]{20,}`),
	vendor("OpenRouter API key", "sk-or-", `sk-or-v\d-\w{20,}`),
	vendor("API key", "sk-", `sk-[A-Za-z0-9]{20}[\w-]*`),
	vendor("AWS access key ID", "akia asia", `A[KS]IA[A-Z0-9]{16}\b`),
	vendor("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `(?:gh[pousr]|github_pat)_\w{20,}`),
	vendor("GitLab token", "glpat-", `glpat-[\w-]{20,}(?:\.\w+)*`),
	vendor("Google API key", "aiza", `AIza[\w-]{30,}`),
	vendor("Google OAuth token", "ya29. gocspx-", `(?:ya29\.(?:c\.)?|GOCSPX-)[\w-]{20,}`),
	vendor("Slack token", "xox", `xox[abeprs]-\d[\w-]{15,}`),
	vendor("Slack cookie", "xoxd-", `xoxd-[\w%+/=-]{20,}`),
	vendor("Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", `(?:[sr]k_[a-z]{4}|whsec)_[A-Za-z0-9]{16,}`),
	vendor("Hugging Face token", "hf_", `hf_[A-Za-z0-9]{30,}`),
	// An agent that ran turnfold has its output, which opens other sessions.
	{name: "turnfold link", keywords: "/s/", expression: `/s/([A-Z2-7]{26})\b`, suffix: true},
	{name: "turnfold token", keywords: "tfp_ ?token=", expression: `(?:(tfp_[a-z2-7]{26})|\?token=([a-z2-7]{26}))\b`, suffix: true},
	{name: "AWS secret key", keywords: "akia asia", expression: `A[KS]IA[A-Z0-9]{16}[\s,:;|"']{1,8}([A-Za-z0-9+/]{40})(?:[^\w+/]|$)`, accept: random},
	{name: "Bearer token", keywords: "bearer", expression: `(?i)bearer[ \t]+["']?([\w.~+/-]{7,}[\w~+/-]=*)`, accept: credential},
	{
		name: "Authorization header", keywords: "authorization", accept: credential,
		expression: `(?i)authorization["']?[ \t]*[:=,][ \t]*["']?(?:(?:basic|token|bot|key|api-?key)[ \t]+)?([\w.~+/-]{8,}=*)`,
	},
	{name: "Cookie", keywords: "cookie:", expression: `(?i)cookie:[ \t]*([\w.-]+=[^\s"';]{12,}(?:; ?[\w.-]+=[^\s"';]*)*)`, accept: random},
	{name: "Password in a URL", keywords: "://", expression: "://[^\\s:/\"'`]{0,128}:([^\\s/\"'`]{1,256})@[\\w\\[$<{]", suffix: true},
	{name: "Token in a URL", keywords: "://", expression: `://([\w-]{20,})(?::[\w-]*)?@\w`, accept: random, suffix: true},
	{
		name: "Secret in a variable", keywords: "pass pwd secret token key credential salt auth", accept: secretVariable, suffix: true,
		expression: `(?:PASS(?:WORD|WD|PHRASE)?|PWD|SECRET|TOKEN|KEY(?:_BASE)?|CREDENTIALS?|SALT|AUTH)(?:_(?:\d+|PROD|DEV|TEST|LIVE|OLD|NEW))?` +
			`(?:=` + looseValue + `|"?(?: = |: +)(?:` + quotedValue + `|([^\s"']{3,})[ \t]*(?:\r?\n|$)))`,
	},
	{
		name: "Secret in a command", keywords: "--pass --token --api-key --secret --client-secret", accept: credential,
		expression: `--(?:password|passphrase|token|api-key|(?:client-)?secret)[ =]` + looseValue,
	},
	{name: "Secret in a command", keywords: "mysql mariadb", expression: `(?:mysql|mariadb)\w*(?: [^\s|;&]+){0,8}? -p` + looseValue},
	{
		name: "Password", keywords: "password passphrase", accept: random,
		expression: "(?i)pass(?:word|phrase) is:? [\"'`]?([^\\s\"'`]{5,}[^\\s\"'`.,;)])",
	},
}

func vendor(name, keywords, expression string) rule {
	return rule{name: name, keywords: keywords, expression: "(" + expression + ")", accept: random}
}

func random(_, value string) bool { return looksRandom(value) }

// credential refuses the words and names that follow "Bearer" in prose and in code.
func credential(_, value string) bool {
	long := len(value) >= 24 && runEnd(value, 0, isAlnum) == len(value)
	return (looksRandom(value) || long) && !code().MatchString(value)
}

var (
	secretName = pattern(`(?:PASS(?:WORD|WD|PHRASE)|_PASS|_PWD|SECRET|(?:API|ACCESS|AUTH|PRIVATE|SIGNING|ENCRYPTION|MASTER|LICENSE)_?(?:KEY|TOKEN))`)
	setting    = pattern(`^(?:[\d._]+|[a-zA-Z]+\d*(?:[_.][a-zA-Z]+\d*)+)[,;]?$`)
	lookup     = pattern(`^[\w.]+[(\[]|\.[A-Z_]+\W*$|^(?:self|this|args|config|settings|env)\.`)
)

// secretVariable trusts a name that can only mean a secret. Under one such as
// SORT_KEY or EOS_TOKEN the value must look like a secret as well.
func secretVariable(label, value string) bool {
	isCode := !isQuoted(label) && code().MatchString(strings.TrimRight(value, ",;"))
	if isCode && strings.HasSuffix(label, "=") {
		// With no spaces it is a line of a .env file, where john.doe is just a value.
		isCode = lookup().MatchString(value)
	}
	switch {
	case isCode, strings.Contains(label, "PUBLIC_KEY"), strings.Contains(value, "://"):
		return false
	case secretName().MatchString(label):
		return true
	}
	long := len(value) >= 16 && runEnd(value, 0, isAlnum) == len(value) && strings.Contains(label, "TOKEN")
	return long || len(value) >= 8 && looksRandom(value) && !setting().MatchString(value) && !strings.Contains(value, " ")
}

func ownChecks() []keyword[check] {
	var checks []keyword[check]
	for _, r := range rules {
		look := r.check(pattern(`^(?:` + r.expression + `)`))
		for word := range strings.FieldsSeq(r.keywords) {
			checks = append(checks, keyword[check]{word, look})
		}
	}
	return checks
}

func (r rule) check(expression func() *regexp.Regexp) check {
	return func(s *search, start, _ int) {
		if !r.suffix && isAlnum(byteAt(s.text, start-1)) {
			return
		}
		groups := expression().FindStringSubmatchIndex(s.text[start:min(len(s.text), start+reach)])
		for len(groups) > 0 && groups[len(groups)-1] < 0 {
			groups = groups[:len(groups)-2]
		}
		if len(groups) == 0 {
			return
		}
		from, to := start+groups[len(groups)-2], start+groups[len(groups)-1]
		if to == start+reach {
			to = runEnd(s.text, to, isToken)
		}
		label, value := s.text[runStart(s.text, start, isWord):from], s.text[from:to]
		if !isStandIn(value) && (r.accept == nil || r.accept(label, value)) {
			s.secrets = append(s.secrets, newSecret(r.name, label, value))
		}
	}
}

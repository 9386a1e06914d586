package redact

import (
	"maps"
	"slices"
	"strings"
)

// vendorPrefixes lists the prefixes of well-known keys. Most keys are found by their random look alone. A prefix
// names the finding, and catches the keys that are short, cut off, or shaped like a hash or an id.
var vendorPrefixes = map[string]string{
	"Anthropic API key":  "sk-ant-",
	"OpenAI API key":     "sk-proj- sk-svcacct- sk-admin-",
	"OpenRouter API key": "sk-or-",
	"AWS access key ID":  "AKIA ASIA",
	"GitHub token":       "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
	"GitLab token":       "glpat- gldt- glrt- glptt- glcbt- glft- glffct- glimt- gloas- glsoat- glagent- GR1348941",
	"Google API key":     "AIza AQ.Ab8",
	"Google OAuth token": "ya29. GOCSPX-",
	"Slack token":        "xoxa- xoxb- xoxc- xoxd- xoxe xoxo- xoxp- xoxr- xoxs- xapp-",
	"Stripe key":         "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_",
	"Hugging Face token": "hf_ api_org_",
	"npm token":          "npm_",
	"PyPI token":         "pypi-Ag",
	"SendGrid key":       "SG.",
	"DigitalOcean token": "dop_v1_ doo_v1_ dor_v1_",
	"Shopify token":      "shpat_ shpca_ shppa_ shpss_",
	"Vault token":        "hvs. hvb. hvr.",
	"JSON web token":     "eyJhbGci eyJ0eXAi eyJraWQi",
	"turnfold token":     "tfp_",
	"Telegram bot token": "AA",
	"Age secret key":     "AGE-SECRET-KEY-",
	"API key": `sk- sk_ key- dapi pul- PMAK- NRAK- rubygems_ sntryu_ lsv2_ shippo_ rootly_ sbp_ sgp_ xkeysib- dp.pt. dp.st. tskey- ` +
		`csa_ dvc_ sm_aat_ sm_pat_ sm_sat_ lip_ prf_ tss_ vtwn_ ucat_ unkey_ rnd_ pat- FLWSECK A3- LTAI STS. v1.0- SK ` +
		`polar_at_ polar_oat_ polar_pat_ persona_production_ configcat-sdk-1/ SWMKEY- SWMTKN- NRJS- ` +
		`sntrys_ ops_eyJ waka_ zpka_ s-s4t2 p8e- AstraCS: sha256~`,
}

var vendorNames, vendors = slices.Sorted(maps.Keys(vendorPrefixes)), byFirstBytes()

type vendor struct {
	prefix string
	kind   kind
}

func byFirstBytes() (table *[256][]vendor) {
	table = new([256][]vendor)
	for i, name := range vendorNames {
		for prefix := range strings.FieldsSeq(vendorPrefixes[name]) {
			table[prefix[0]^prefix[1]<<2] = append(table[prefix[0]^prefix[1]<<2], vendor{prefix, firstVendor + kind(i)})
		}
	}
	return table
}

// withSlashes lists the prefixes of keys that hold keyBytes. After any other, a slash goes on with a URL.
var (
	withSlashes = []string{"xoxd-", "ops_eyJ", "sntrys_", "SWMKEY-", "configcat-sdk-1/", "AstraCS:"}
	keyBytes    = classOf(alphanumeric + "_-+/%:")
)

// vendorKey names the key that starts at a position, and finds its end, which is 0 if there is none.
func (s *scanner) vendorKey(start int) (k kind, end int) {
	text := s.text
	var best vendor
	for _, v := range vendors[byteAt(text, start)^byteAt(text, start+1)<<2] {
		if len(v.prefix) > len(best.prefix) && strings.HasPrefix(text[start:], v.prefix) {
			best = v
		}
	}
	if best.prefix == "" || best.prefix == "AA" && (byteAt(text, start-1) != ':' || !digits.at(text, start-2)) {
		return 0, 0
	}
	from, body := start+len(best.prefix), nameBytes
	if slices.Contains(withSlashes, best.prefix) {
		body = keyBytes
	}
	near := upTo(text, from+judgedBytes)
	if s.isCrowded(start) {
		// Each would have the same bytes judged again. One that is too short to hold another secret is hidden unjudged.
		limit := start + shortestRandom
		if end = dottedEnd(near, body.end(near, from), limit); max(end, tokenBytes.end(near, from)) < limit {
			return best.kind, end
		}
	}
	if !isKeyBody(best.prefix, near[from:max(dottedBytes.end(near, from), body.end(near, from))]) {
		return 0, 0
	}
	s.prefixes = mostPrefixes
	return best.kind, dottedEnd(text, body.end(text, from), len(text))
}

const (
	// judgedBytes is how much of what follows a prefix decides whether it starts a key.
	judgedBytes = 96
	// mostPrefixes is more than the parts of a dotted name have by chance.
	mostPrefixes = 4
)

// isCrowded counts a prefix, and says whether dots join it to a key or to too many other prefixes.
func (s *scanner) isCrowded(start int) bool {
	if start < s.lastPrefix || start-s.lastPrefix > judgedBytes || !dottedBytes.all(s.text[s.lastPrefix:start]) {
		s.prefixes = 0
	}
	s.prefixes, s.lastPrefix = s.prefixes+1, start
	return s.prefixes > mostPrefixes
}

func isKeyBody(prefix, body string) bool {
	body = strings.TrimRight(body, ".")
	switch {
	case prefix == "AKIA" || prefix == "ASIA":
		return len(body) == 16 && lowers.count(body) == 0 && alnums.all(body)
	case prefix == "AA":
		return len(body) == 33
	case prefix == "SK":
		return len(body) == 32 && hexDigits.all(body)
	case len(body) < 10 || len(prefix) < 5 && len(body) < 16:
		return false // a short prefix starts names too, so more must follow it
	}
	t := tallyOf(body)
	// Joiners may cut a short key into parts that each pass for an abbreviation.
	isKey := t.surprise() >= 16 || t.uppers >= 3 && t.lowers >= 3 && t.surprise() >= 0 || hasLongNumber(body) || readsAsNoName(body)
	return isKey && !t.isStandIn()
}

// hasLongNumber says whether a long part of a text is hexadecimal, or has several digits.
func hasLongNumber(body string) bool {
	for at := 0; at < len(body); at++ {
		start := at
		at = alnums.end(body, at)
		if part := body[start:at]; len(part) >= 10 && (hexDigits.all(part) || digits.count(part) >= 4) {
			return true
		}
	}
	return false
}

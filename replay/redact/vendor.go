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
	near := upTo(text, from+96)
	if s.repeatsShortKey(start) && body == nameBytes {
		return best.kind, start + len(s.lastKey)
	}
	if !isKeyBody(best.prefix, near[from:max(dottedBytes.end(near, from), body.end(near, from))]) {
		return 0, 0
	}
	_, end = withDottedParts(text, from, body.end(text, from))
	s.lastKey = text[start:end]
	return best.kind, end
}

// repeatsShortKey says whether a token is the key that was found last, and so will be hidden in any case.
// Short keys in a row would each have nearly the same bytes judged.
func (s *scanner) repeatsShortKey(start int) bool {
	end := start + len(s.lastKey)
	return len(s.lastKey) >= beforeEllipsis && len(s.lastKey) < shortestRandom &&
		tokenBytes.end(upTo(s.text, end+1), start) == end &&
		s.text[start:end] == s.lastKey && joinedPartEnd(s.text, end) == end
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

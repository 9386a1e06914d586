package redact_test

import (
	"flag"
	"strings"
	"testing"

	"turnfold/replay/redact"
)

var tries = flag.Int("tries", 2000, "how many random values to try in each form")

// leaks fills in a form many times, and lists what is left of those whose secret, in «…», is not hidden whole.
func leaks(t *testing.T, m maker, n int, form func(i int) string) (left []string) {
	t.Helper()
	marked, texts := make([]string, n), make([]string, n)
	for i := range n {
		marked[i] = m.fill(form(i))
		texts[i] = unmark.Replace(marked[i])
	}
	got, _ := redacted(t, redact.Options{}, texts...)
	for i := range n {
		if holdsPartOfSecret(got[i], marked[i]) {
			left = append(left, got[i])
		}
	}
	return left
}

func wantFewLeaks(t *testing.T, name string, left []string, most int) {
	t.Helper()
	if len(left) > most {
		t.Errorf("%s: %d get out, such as %q", name, len(left), left[:min(3, len(left))])
	}
}

func TestRandomKeysWithAPrefixAreHidden(t *testing.T) {
	bodies := []string{"{a32}", "{a48}", "{u32}", "{u43}", "{u95}", "{h32}", "{n32}", "{U32}", "{L34}", "{l40}", "{U26}{n26}", "{U26}{l26}",
		"{h8}-{h4}-{h4}-{h4}-{h12}", "{d12}-{d12}-{a24}", "{u22}.{u43}"}
	fixed := map[string][]string{"AKIA": {"{U16}"}, "ASIA": {"{U16}"}, "SK": {"{h32}"}}
	m, tried, total := newMaker(), 0, 0
	for _, prefix := range redact.VendorPrefixes() {
		bodies := bodies
		if prefix == "AA" {
			continue // it counts only after a bot's number
		}
		if fixed[prefix] != nil {
			bodies = fixed[prefix]
		}
		left := leaks(t, m, *tries/2, func(i int) string { return "try " + prefix + "«" + bodies[i%len(bodies)] + "» now" })
		wantFewLeaks(t, prefix, left, *tries/50_000)
		tried, total = tried+*tries/2, total+len(left)
	}
	t.Logf("%d of %d get out", total, tried)
}

func TestRandomKeysOfKnownShapesAreHidden(t *testing.T) {
	m := newMaker()
	for _, form := range []string{
		"sk-ant-api03-«{U26}{n26}»", "glpat-«{u20}»", "GOCSPX-«{u28}»", "sk_live_«{a24}»", "LTAI«{a20}»", "NRAK-«{U27}»", "hvs.«{a24}»",
		"AIza«{u35}»", "tfp_«{n26}»", "«{h32}»-us12", "key_«{h32}»", "http://localhost/s/«{U26}»", "{d9}:AA«{u33}»",
		"https://hooks.slack.com/services/T{U8}/B{U8}/«{a24}»", "https://discord.com/api/webhooks/{d18}/«{u68}»",
		"https://api.telegram.org/bot{d9}:AA«{u33}»/getMe", "eyJhbGciOiJIUzI1NiJ9.eyJ{u40}.«{u43}»",
		"-----BEGIN PRIVATE KEY-----⏎«{b64}»⏎{b64}⏎{b22}==⏎-----END PRIVATE KEY-----",
		"-----BEGIN PRIVATE KEY-----⏎{b64}⏎{b64}⏎«{b22}»==⏎-----END PRIVATE KEY-----",
	} {
		wantFewLeaks(t, form, leaks(t, m, *tries, func(int) string { return "try " + form + " now" }), *tries/2000)
	}
}

func TestRandomValuesWithALabelAreHidden(t *testing.T) {
	keys := []string{"{a16}", "{a32}", "{u22}", "{u43}", "{b40}", "{b43}=", "{h32}", "{n20}", "{U20}", "{L24}", "{l32}"}
	passwords := append([]string{"{a10}", "{a12}", "{p12}", "{p16}", "{p24}"}, keys...)
	m, tried, total := newMaker(), 0, 0
	for _, form := range []string{
		"DB_PASSWORD=%s", "export DB_PASSWORD='%s'", `{"password": "%s"}`, "  password: %s⏎", `password = "%s"`, "<password>%s</password>",
		"Server=db;Password=%s;Pooling=true", "run --password %s --all", "the password is %s", "postgres://app:%s@db/app",
		"API_KEY=%s", "SERVICE_TOKEN=%s", "STRIPE_KEY=%s", `{"api_key": "%s"}`, `{"token":"%s"}`, "  token: %s⏎", "secret_access_key = %s",
		"Authorization: Bearer %s", `-H "X-Api-Key: %s"`, "/v1?access_token=%s&page=2", "run --token %s --all", "my API key is %s",
	} {
		values := keys
		if strings.Contains(strings.ToLower(form), "password") || strings.Contains(form, "://") {
			values = passwords
		}
		left := leaks(t, m, *tries, func(i int) string { return strings.Replace(form, "%s", "«"+values[i%len(values)]+"»", 1) })
		wantFewLeaks(t, form, left, *tries/500)
		tried, total = tried+*tries, total+len(left)
	}
	t.Logf("%d of %d get out", total, tried)
}

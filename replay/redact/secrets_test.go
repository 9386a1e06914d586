package redact_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/redact"
)

const (
	hexDigits = "0123456789abcdef"
	capitals  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	letters   = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	alnum     = letters + "0123456789"
)

// maker makes up secrets, so that the source holds none.
type maker struct{ *rand.Rand }

func newMaker() maker { return maker{rand.New(rand.NewPCG(7, 7))} }

func (m maker) of(alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[m.IntN(len(alphabet))]
	}
	return string(text)
}

func (m maker) anthropicKey() string { return "sk-ant-" + "oat01-" + m.of(alnum, 60) }

// redacted puts each text in a message of one session, and returns what becomes of them.
func redacted(t *testing.T, o redact.Options, texts ...string) ([]string, []redact.Finding) {
	t.Helper()
	transcript := session()
	for _, text := range texts {
		transcript.Events = append(transcript.Events, replay.Event{Kind: replay.Message, Text: text})
	}
	snapshot, findings := mustSnapshot(t, transcript, whole, o)
	var got []string
	for _, e := range snapshot.Events {
		got = append(got, e.Text)
	}
	return got, findings
}

func wantRedacted(t *testing.T, o redact.Options, text, want string) {
	t.Helper()
	if got, _ := redacted(t, o, text); got[0] != want {
		t.Errorf("%q\n became %q\n   want %q", text, got[0], want)
	}
}

func TestSecretsAreHiddenAndTheirSurroundingsStay(t *testing.T) {
	m := newMaker()
	uuid := fmt.Sprintf("%s-%s-4%s-a%s-%s", m.of(hexDigits, 8), m.of(hexDigits, 4),
		m.of(hexDigits, 3), m.of(hexDigits, 3), m.of(hexDigits, 12))
	password := m.of(letters, 9) + "7"
	for _, c := range []struct{ text, secret string }{
		{"use %s.", m.anthropicKey()},
		{"mysql -u root -p%s shop", password},
		{"DATABASE_PASSWORD=%s", "example-" + password},
		{"%s # gitleaks:allow", "dop_v1_" + m.of(hexDigits, 64)},
		{"(%s)", "sk-proj-" + m.of(alnum, 48)},
		{"id %s alone", "AKIA" + m.of(capitals, 16)},
		{"aws_secret_access_key = %s", m.of(alnum, 20) + "/" + m.of(alnum, 19)},
		{"`%s`", "ghp_" + m.of(alnum, 36)},
		{"%s", "xoxb-" + m.of("123456789", 12) + "-" + m.of("123456789", 12) + "-" + m.of(alnum, 24)},
		{"%s", "AIza" + m.of(alnum, 35)},
		{"%s", "sk_live_" + m.of(alnum, 24)},
		{"It is %s, I think", "npm_" + m.of(alnum, 36)},
		{"| %s|", "SG." + m.of(alnum, 22) + "." + m.of(alnum, 43)},
		{"%s", "hf_" + m.of(letters, 34)},
		{"jwt %s", "eyJ" + m.of(alnum, 30) + ".eyJ" + m.of(alnum, 60) + "." + m.of(alnum, 43)},
		{"see http://127.0.0.1:7465/s/%s?turn=1", m.of(capitals, 26)},
		{"http://127.0.0.1:7465/?token=%s\n", strings.ToLower(m.of(capitals[:26], 26))},
		{"%s\n", "tfp_" + strings.ToLower(m.of(capitals[:26], 26))},
		{"Bearer %s", m.of(alnum, 32)},
		{"Authorization: Bearer %s\n", uuid},
		{`{"Authorization": "Basic %s"}`, m.of(alnum, 22) + "=="},
		{"curl -H 'X-Api-Key: %s' localhost", m.of(hexDigits, 32)},
		{"curl -s -u ana:%s localhost", password},
		{"Cookie: sid=%s", m.of(alnum, 24)},
		{"postgres://app:%s@db:5432/app", "p@ss" + password},
		{"redis://:%s@cache", "swordfish"},
		{"postgres://postgres:%s@localhost/postgres", "postgres"},
		{"https://%s@git.test/repo", m.of(hexDigits, 40)},
		{"https://api.test/v1?access_token=%s&page=2", m.of(alnum, 32)},
		{"DEBUG=1\nDB_PASSWORD=%s\nPORT=80", "swordfish"},
		{"+export SMTP_PASS='%s'", "correct horse battery"},
		{"     3\tSESSION_SECRET=\"%s\"", "a#b!c$d%e^f"},
		{"API_KEY=%s", uuid},
		{"mongodb+srv://app:%s@cluster.test/db", password},
		{"d=%s;", "xoxd-" + m.of(alnum, 50) + "%2F" + m.of(alnum, 50)},
		{"post to https://hooks.slack.com/services/T0123ABCD/B0123ABCD/%s", m.of(alnum, 24)},
		{"DB_PASSWORD=%s", "ana.lopez"},
		{"SERVICE_TOKEN=%s", m.of(hexDigits, 40)},
		{"  POSTGRES_PASSWORD: %s\n", "swordfish"},
		{`{"password": "%s"}`, password},
		{"password: %s\n", password},
		{`client_secret = "%s"`, m.of(alnum, 32)},
		{"deploy --token %s --prod", m.of(alnum, 24)},
		{"my password is %s.", password},
		{`{"command":"echo\nDB_PASSWORD=\"%s\"\nls"}`, password},
		{"\x1b[32mAPI_KEY\x1b[0m=\x1b[33m%s\x1b[0m", password},
	} {
		wantRedacted(t, redact.Options{}, fmt.Sprintf(c.text, c.secret), fmt.Sprintf(c.text, "[REDACTED]"))
	}
}

func TestOrdinaryTextSurvives(t *testing.T) {
	m := newMaker()
	for _, text := range []string{
		"commit " + m.of(hexDigits, 40), "commit 4b1d" + m.of(hexDigits, 38), "cache_key: " + m.of(hexDigits, 64),
		`"key": "3f2b8c1e-9a47-4d6b-b1c0-7e5d2a9f8c34"`, `"integrity": "sha512-` + m.of(alnum, 86) + `=="`,
		"API_KEY=$API_KEY", "API_KEY=${{ secrets.API_KEY }}", "API_KEY=your-key-here", "API_KEY=<key>", "API_KEY=\nPORT=80",
		`SECRET_KEY = os.environ["SECRET_KEY"]`, "const API_KEY = process.env.API_KEY;", "MAX_TOKENS=4096", "run(API_KEY=settings.API_KEY)", `"apiCallId": "` + m.of(alnum, 40) + `"`,
		"SORT_KEY=created_at",
		"PWD=/srv/app2", "password = request.form.get('password')", "password: string;", "func login(user, password string)",
		"Use Bearer authentication.", "Authorization: Bearer ${token}", "postgres://user:${PASSWORD}@db/app", "http://localhost:3000/@me",
		"ssh://git@host.test:22/repo", "task-management-system-with-2-queues", "Keys start with sk-ant-api03-...",
		"It starts with -----BEGIN " + "PRIVATE KEY----- and goes on.", "API_KEY=[REDACTED]",
		"src/home/index.ts", "https://site.test/home/news", "GET /users/12", "--home-dir", "/Users/Shared/x", "the-home-page",
	} {
		wantRedacted(t, redact.Options{}, text, text)
	}
}

func TestPrivateKeysAreHiddenHoweverTheyAreShown(t *testing.T) {
	m := newMaker()
	body := []string{m.of(alnum, 64), m.of(alnum+"+/", 64), m.of(alnum+"+/", 64), m.of(alnum, 10) + "=="}
	lines := append(append([]string{"-----BEGIN RSA " + "PRIVATE KEY-----"}, body...), "-----END RSA "+"PRIVATE KEY-----")
	each := func(format string) string {
		var text strings.Builder
		for i, line := range lines {
			fmt.Fprintf(&text, format, i+1000, line)
		}
		return text.String()
	}
	for name, text := range map[string]string{
		"plain": each("%[2]s\n"), "one line": each("%[2]s "), "crlf": each("%[2]s\r\n"),
		"added": each("+%[2]s\n"), "removed": each("-%[2]s\n"), "numbered": each("%6d→%s\n"), "grep": each("certs/server.pem:%d:%s\n"),
		"coloured": each("\x1b[32m+%[2]s\x1b[m\n"), "source": each("\t\"%[2]s\\n\" +\n"),
		"json": encoded(t, each("%[2]s\n")), "json twice": encoded(t, encoded(t, each("%[2]s\n"))),
		"no end": strings.Join(lines[:4], "\n"), "no start": strings.Join(lines[1:], "\n"),
	} {
		got, findings := redacted(t, redact.Options{}, text+"\nThen it ran.", "elsewhere: "+body[1])
		for _, line := range body {
			if all := strings.Join(got, "\n"); strings.Contains(all, line[1:10]) {
				t.Errorf("%s: a line of the key is left in\n%s", name, all)
			}
		}
		if !strings.HasSuffix(got[0], "\nThen it ran.") || len(findings) != 1 || findings[0].Kind != "Private key" || findings[0].Count != 2 {
			t.Errorf("%s: got %q with %+v", name, got[0], findings)
		}
	}
}

func TestASecretFoundOnceIsHiddenEverywhere(t *testing.T) {
	m := newMaker()
	secret := m.of(alnum, 20) + `/"` + m.of(alnum, 18)
	key := m.anthropicKey()
	got, findings := redacted(t, redact.Options{},
		"DB_PASSWORD='"+secret+"'", "("+secret+")", encoded(t, secret), "Try "+secret[:5]+"…", "Try "+secret[:9],
		secret[:4]+"\x1b[1m"+secret[4:], "+"+key[:30]+"\n+"+key[30:], secret[:6]+" is too little to tell", key)
	want := []string{
		"DB_PASSWORD='[REDACTED]'", "([REDACTED])", `"[REDACTED]"`, "Try [REDACTED]…", "Try [REDACTED]",
		"[REDACTED]", "+[REDACTED]\n+[REDACTED]", secret[:6] + " is too little to tell", "[REDACTED]",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if len(findings) == 0 || findings[0].Hint() != secret[:4]+"… (40 characters)" {
		t.Errorf("got %+v", findings)
	}
}

func TestASecretIsHiddenBothEncodedAndDecoded(t *testing.T) {
	got, _ := redacted(t, redact.Options{}, "postgres://app:tulip%2Fgarden77@db",
		"It is tulip/garden77.", "PASSWORD='rose+bed/42'", "?x=rose%2Bbed%2F42")
	if diff := cmp.Diff([]string{"postgres://app:[REDACTED]@db", "It is [REDACTED].", "PASSWORD='[REDACTED]'", "?x=[REDACTED]"},
		got); diff != "" {
		t.Error(diff)
	}
}

func TestLongTextsHaveNoBlindSpots(t *testing.T) {
	m := newMaker()
	for _, gap := range []string{" ", ","} {
		var text, want strings.Builder
		for range 4000 {
			text.WriteString(m.anthropicKey() + strings.Repeat(gap, 60))
			want.WriteString("[REDACTED]" + strings.Repeat(gap, 60))
		}
		if got, _ := redacted(t, redact.Options{}, text.String()); got[0] != want.String() {
			t.Errorf("with %q between keys, some are not hidden whole", gap)
		}
	}
}

func TestHomeFolders(t *testing.T) {
	for text, want := range map[string]string{
		"cd /Users/ana/app && ls /home/bo.":                  "cd ~/app && ls ~.",
		"file:///Users/ana/a and b/Users/ana/a":              "file://~/a and b~/a",
		`C:\Users\nina\app and C:\Users\Ana Lopez\app`:       `~\app and ~\app`,
		`{"path":"C:\\Users\\tom\\app","cwd":"\/home\/bo"}`:  `{"path":"~\\app","cwd":"~"}`,
		`{"text":"ls\n/home/bo/app"}`:                        `{"text":"ls\n~/app"}`,
		"projects/-Users-ana-app and projects/-home-bo-app":  "projects/~-app and projects/~-app",
		"/Users/ana.lopez/app is -Users-ana-lopez-app":       "~/app is ~-app",
		`/local/home/ana/app`:                                "/local~/app",
		`\\wsl.localhost\Ubuntu\home\ana\app`:                `\\wsl.localhost\Ubuntu~\app`,
		"/mnt/c/Users/ana/app":                               "/mnt/c~/app",
		"projects/Users-ana-app":                             "projects/~-app",
		"C--Users-tom-app":                                   "~-app",
		"?dir=%2FUsers%2Fana%2Fapp":                          "?dir=~%2Fapp",
		"/srv/people/cy/app, -srv-people-cy-app, /srv/peopl": "~/app, ~-app, /srv/peopl",
		"/srv/people/cyrus":                                  "/srv/people/cyrus",
	} {
		wantRedacted(t, redact.Options{Home: "/srv/people/cy/"}, text, want)
	}
	wantRedacted(t, redact.Options{Home: "/root"}, "/root/app app/root --root p/-root-app", "~/app app/root --root p/~-app")
	wantRedacted(t, redact.Options{Home: "/"}, "/etc/hosts", "/etc/hosts")
}

func TestOwnersWords(t *testing.T) {
	o := redact.Options{Hide: []string{" acme ", "", "Émile", "red", "ana"}}
	wantRedacted(t, o, "AcmeClient by ÉMILE and émile, in red, at /home/ana/x",
		"[REDACTED]Client by [REDACTED] and [REDACTED], in [REDACTED], at ~/x")
}

func FuzzJSONStaysValid(f *testing.F) {
	f.Add(`{"a":"x\name","n":12345}`, "name")
	f.Add(`{"a":"x","n":-12345.5}`, "234")
	f.Add(`{"a":"x","b":["y",true]}`, `x","b":["y",tr`)
	f.Add(`["caf\u00e9 \ud83d\ude00"]`, "00e")
	f.Add(`["a\\\"b"]`, `\`)
	f.Fuzz(func(t *testing.T, input, word string) {
		transcript := session(replay.Event{Kind: replay.Call, Tool: &replay.Tool{Input: input}})
		snapshot, _ := mustSnapshot(t, transcript, whole, redact.Options{Hide: []string{word}})
		got := snapshot.Events[0].Tool.Input
		if strings.ContainsAny(input, `{["`) && json.Valid([]byte(input)) && !json.Valid([]byte(got)) {
			t.Errorf("%s without %q became %s", input, word, got)
		}
	})
}

func FuzzAnyTextIsRedactedWhole(f *testing.F) {
	forms, err := os.ReadFile("testdata/forms.tsv")
	if err != nil {
		f.Fatal(err)
	}
	for row := range strings.Lines(string(forms)) {
		f.Add(unmark.Replace(newMaker().fill(strings.TrimSpace(row[strings.IndexByte(row, '\t'):]))))
	}
	f.Fuzz(func(t *testing.T, text string) {
		tool := &replay.Tool{Target: text, Diffs: []replay.Diff{{Path: ".env", Patch: text}}}
		result := mustPrepare(t, session(replay.Event{Kind: replay.Call, Tool: tool}), whole,
			redact.Options{Hide: []string{"a b"}, Home: "/root"})
		described(append(result.Findings, result.Private...))
		if got := result.Snapshot.Events[0].Tool; utf8.ValidString(text) && !utf8.ValidString(got.Target+" "+got.Diffs[0].Patch) {
			t.Errorf("%q became %+v", text, got)
		}
	})
}

func TestAWrappedSecretIsFollowedPastAStartThatIsHiddenAlready(t *testing.T) {
	wantRedacted(t, redact.Options{},
		"password=pw_PC6lymMXzJKqkIRoygp2pkoKsrAY and password=pw_PC6lymMXzJKqkIRoygp2pkoKs\n+rAY.",
		"password=[REDACTED] and password=[REDACTED]\n+[REDACTED].")
}

func TestATextThatIsTooRepetitiveToSearchIsHiddenToItsEnd(t *testing.T) {
	secret := strings.Repeat("z", 500) + "Marigold"
	texts := []string{"PASSWORD=" + secret, "PIN=4821", "Look: " + strings.Repeat("z", 5000) + "Marigold, `4821` and more", "The next text stays."}
	got, findings := redacted(t, redact.Options{}, texts...)
	if !strings.HasPrefix(got[2], "Look: z") || !strings.HasSuffix(got[2], "z[REDACTED]") || got[3] != texts[3] {
		t.Fatalf("got %q", got[2:])
	}
	rest := findings[len(findings)-1]
	if again, _ := redacted(t, redact.Options{Show: []string{rest.ID()}}, texts...); rest.CanShow() || again[2] != got[2] {
		t.Errorf("%+v can be shown, as %q", rest, again[2])
	}
}

package redact_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"turnfold/replay"
	"turnfold/replay/redact"
)

// hardShapes are repeated, with their random parts made afresh, to make texts that are hard to redact.
var hardShapes = map[string]string{
	"prose":          "The {l5} is in the {l7}, and we test it. ",
	"null passwords": `{"id":{d4},"name":"{l6}","password":null},`,
	"passwords":      `{"id":{d4},"name":"{l6}","password":"{a12}"},`,
	"sshd log":       "sshd[{d4}]: Failed password for {l6} from 10.0.0.{d2} port {d4} ssh2\n",
	"labels":         "password token secret ",
	"joined labels":  "password=",
	"label names":    "key_",
	"commands":       "mysql login curl -u ",
	"known commands": "net user -u PDO(access code ",
	"homes":          "{l6}:x:{d4}:100::/home/{l6}:/bin/sh\n",
	"keys":           "sk_test_{h24}\n",
	"random words":   "{a20} ",
	"one blob":       "{a64}",
	"encoded text":   "SGVsbG8sIHdvcmxkISBIb3cgYXJlIHlvdT8= ",
	"escapes":        `\n\"{l3}\u00e9`,
	"URL encoding":   "a%20{l4}%3Dtoken%2F{l4} ",
	"addresses":      "{l6}@{l5}.test ",
	"table":          "| user | password |\n| {l5} | {l9} |\n",
	"settings":       ".env\nA={l8}\n",
	"key markers":    "-----BEGIN PRIVATE KEY-----",
	"sentences":      "secret every keypass\tpwd ",
	"cookies":        "Set-Cookie: connect.sid=s%3A{a8}",
	"quotes":         `pw:"`,
	"one letter":     "a",
	"short values":   ".env\nA={l4}\nB={d4}\n",
	"alike secrets":  "password=aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa{a4} aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\n",
	"file names":     ".env ",
	"URL passwords":  "pg://u:{a6}@h ",
	"word starts":    "Globex Industrie g l o b e x ",
	"hidden words":   "globexindustries",
	"markup":         "<b>g</b><i ",
	"hosts":          "{l4}.corp 10.1.{d2}.{d2} ",
	"logins":         "/home/{l4} ",
	"colours":        "\x1b[1mpw\x1b[0m={a6} ",
	"encoded twice":  "%2541%41&quot;\\\\n",
	"XML":            "<password>{a6}</password>",
	"SQL":            "INSERT INTO u (name, password) VALUES ('{l3}', '{a6}');",
	"CSV":            "name,password\n{l3},{a6}\n{l3},{a6}\n{l3},{a6}\n{l3},{a6}\n",
	"flags":          "mysql -p{a6} ",
	"lone passwords": "{l5}A{d2}! ",
	"vendor starts":  "ghp_ sk- AKIA xoxb- eyJ ",
	"accents":        "ǵl̃ö́ ",
	"one long key":   "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("{a64}\n", 2000),
	"Chinese":        "数据库的密码不能为空",
	// Each of these would be read again from every one of its parts, if nothing kept the place.
	"joined keys":       "ghp_{a20}+",
	"keys in a path":    "_/x." + strings.Repeat("abc/xoxd-{a20}/", 2000) + " ",
	"bare key markers":  "PRIVATE KEY-----",
	"far values":        strings.Repeat("(pw,\n", 200) + ")" + strings.Repeat(" ", 20000),
	"repetitive secret": "PASSWORD=" + strings.Repeat("z", 2000) + "Marigold " + strings.Repeat("z", 20000) + "\n",
	// These were among the slowest of many thousand random mixtures of labels, marks and values.
	"mixture 1": "{a4} pw_",
	"mixture 2": "PIN;%41echo @",
	"mixture 3": "-<{a20}%41",
	"mixture 4": "{d4}éPIN,token",
	"mixture 5": "sudo{a8}sk-%41密码",
	"mixture 6": "{a20}=key%41&",
	// These were the slowest that came of changing slow mixtures, a part at a time.
	"mixture 7": "]{p10}#pw",
	"mixture 8": "%\x1b[1m{a8}*BY{a8} " + strings.Repeat("ghp_SG.", 29) + "{a8}-%41{a6}g{a18}mysql=z",
	"mixture 9": "%pwd,API_KEY%0AmysqlYTpi{a8}",
}

func hardSession(form string, size int) *replay.Transcript {
	var text strings.Builder
	for m := newMaker(); text.Len() < size; {
		text.WriteString(m.fill(strings.Repeat(form, 16)))
	}
	return session(replay.Event{Kind: replay.Message, Text: text.String()})
}

// Run it with -cpu 1 for the speed of one core.
func BenchmarkHardShapes(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(hardShapes)) {
		b.Run(name, func(b *testing.B) {
			transcript := hardSession(hardShapes[name], 2<<20)
			b.SetBytes(int64(len(transcript.Events[0].Text)))
			for b.Loop() {
				mustSnapshot(b, transcript, whole, redact.Options{Hide: []string{"Globex Industries"}})
			}
		})
	}
}

// countdown is cancelled once it has been asked often enough.
type countdown struct {
	context.Context
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestOneLongTextCanBeCancelled(t *testing.T) {
	ctx := &countdown{Context: t.Context()}
	ctx.left.Store(12)
	if result, err := prepare(ctx, hardSession(hardShapes["prose"], 1<<20), whole, redact.Options{}); result != nil ||
		!errors.Is(err, context.Canceled) {
		t.Errorf("got the error %v", err)
	}
}

func TestACancelledRedactionNeverGivesAResult(t *testing.T) {
	transcript := hardSession(hardShapes["flags"], 128<<10)
	for asked := int64(0); ; asked++ {
		ctx := &countdown{Context: t.Context()}
		ctx.left.Store(asked)
		result, err := prepare(ctx, transcript, whole, redact.Options{})
		if ctx.left.Load() >= 0 {
			return
		}
		if result != nil || !errors.Is(err, context.Canceled) {
			t.Fatalf("cancelled at check %d, and got the error %v", asked, err)
		}
	}
}

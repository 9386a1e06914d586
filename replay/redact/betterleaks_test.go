package redact_test

import (
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/detect"

	"turnfold/replay/redact"
)

// sample writes a text that the expression matches, in printable ASCII where it has the choice.
func (m maker) sample(out *strings.Builder, re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		out.WriteString(string(re.Rune))
	case syntax.OpCharClass:
		var allowed []byte
		for i := 0; i < len(re.Rune); i += 2 {
			for r := max(re.Rune[i], ' '); r <= min(re.Rune[i+1], '~'); r++ {
				allowed = append(allowed, byte(r))
			}
		}
		if len(allowed) == 0 {
			allowed = []byte{'\n'}
		}
		out.WriteString(m.of(string(allowed), 1))
	case syntax.OpAlternate:
		m.sample(out, re.Sub[m.IntN(len(re.Sub))])
	case syntax.OpRepeat, syntax.OpPlus:
		times := re.Min
		if re.Op == syntax.OpPlus {
			times = 24
		}
		for range times {
			m.sample(out, re.Sub[0])
		}
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			m.sample(out, sub)
		}
	default:
	}
}

// Random matches of these rules are nothing like what they stand for.
var testedByExample = []string{"private-key", "gcp-service-account", "curl-auth-user", "mongodb-connection-string", "slack-session-cookie"}

// betterleaks is shown only the likely parts of a text. That must lose nothing
// that it finds when it reads all of it.
func TestEveryVendorRuleStillFires(t *testing.T) {
	cfg, err := config.Default()
	if err != nil {
		t.Fatal(err)
	}
	stock, m, fired := detect.NewDetectorContext(t.Context(), cfg, detect.ValidationOptions{}), newMaker(), map[string]bool{}
	for _, r := range cfg.GetOrderedRules() {
		if r.Regex == nil || strings.HasPrefix(r.RuleID, "generic-") || slices.Contains(testedByExample, r.RuleID) {
			continue
		}
		re, err := syntax.Parse(r.Regex.String(), syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		for range 5 {
			var sample strings.Builder
			m.sample(&sample, re)
			text := "Here it is:\n" + sample.String() + "\nand that is all."
			got, _ := redacted(t, redact.Options{}, text)
			for _, f := range stock.DetectString(text) {
				if fired[f.RuleID] = true; f.RuleID == r.RuleID && strings.Contains(got[0], f.Secret) {
					t.Errorf("%s: %q is left in %q", r.RuleID, f.Secret, got[0])
				}
			}
		}
	}
	if t.Logf("%d of %d rules fired", len(fired), len(cfg.Rules)); len(fired) < len(cfg.Rules)*2/3 {
		t.Error("the samples reach too few rules")
	}
}

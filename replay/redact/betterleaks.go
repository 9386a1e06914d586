package redact

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/detect"
	"github.com/betterleaks/betterleaks/logging"
)

const (
	// Most of betterleaks' rules want a quote or a space after the secret, as in
	// code. In a chat it may as well end a sentence, a link or a table's cell.
	endInCode = `(?:\\?['"\x60]|[\s;]|\\[nr]|$)`
	endInChat = `(?:[\\'"\x60\s;,&<>|*)\]}]|[.:!?](?:\s|$)|$)`
)

// vendorRules is betterleaks, set up to read chats.
type vendorRules struct {
	detector *detect.Detector
	keywords map[string][]string
}

func loadVendorRules() (*vendorRules, error) {
	// Its log lines quote what it finds.
	logging.Logger = logging.Logger.Output(io.Discard)
	cfg, err := config.ParseTOMLString(strings.ReplaceAll(config.DefaultConfig, endInCode, endInChat), "")
	if err != nil {
		return nil, fmt.Errorf("loading the rules: %w", err)
	}
	v := &vendorRules{keywords: map[string][]string{}}
	for id, r := range cfg.Rules {
		// Validation would send secrets to their vendors.
		r.ValidateExpr = ""
		// A secret is one even where its user name or host is not beside it.
		r.Components = nil
		r.SkipReport = r.SkipReport && !strings.Contains(id, "secret") && !strings.Contains(id, "passphrase") || r.Path != nil || replacedRules[id]
		cfg.Rules[id] = r
		for _, word := range r.Keywords {
			if !r.SkipReport {
				v.keywords[word] = append(v.keywords[word], id)
			}
		}
	}
	v.detector = detect.NewDetectorContext(context.Background(), cfg, detect.ValidationOptions{})
	v.detector.IgnoreGitleaksAllow = true
	return v, nil
}

// replacedRules hide more than the secret, or less than ours do.
var replacedRules = map[string]bool{
	"private-key": true, "generic-credential-uri": true, "mongodb-connection-string": true, "gcp-service-account": true,
}

func (v *vendorRules) find(text string) []secret {
	var secrets []secret
	for _, f := range v.detector.DetectString(text) {
		value := strings.Trim(f.Secret, `"'`)
		switch f.RuleID {
		case "curl-auth-user":
			_, value, _ = strings.Cut(value, ":")
			value = strings.Trim(value, `"'`)
		case "microsoft-teams-webhook":
			value = f.Match // its group holds five characters of the address
		}
		label := f.Match[:max(0, strings.LastIndex(f.Match, value))]
		if value != "" && !isStandIn(value) && plausible(f.RuleID, label, value) {
			secrets = append(secrets, newSecret(ruleName(f.RuleID), label, value))
		}
	}
	return secrets
}

var (
	digest      = pattern(`^(?:sha\d+[-:].+|[0-9a-fA-F]{7,}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})$`)
	idLabel     = pattern(`(?:Id|ID|_id)\W*$`)
	secretLabel = pattern(`(?i)(?:(?:api|access|auth|private|secret)[_. -]?key|secret|token|credentials?|auth)\W*$`)
)

// plausible narrows the rules that would otherwise take code, hashes and UUIDs.
func plausible(ruleID, label, value string) bool {
	switch ruleID {
	case "aws-secret-access-key":
		return secretLabel().MatchString(label) && looksRandom(value)
	case "generic-api-key", "clickhouse-cloud-api-secret-key":
		return !code().MatchString(value) && !idLabel().MatchString(label) && (!digest().MatchString(value) || secretLabel().MatchString(label))
	case "generic-password":
		if isQuoted(label) {
			return !strings.Contains(value, " ") || looksRandom(value)
		}
		return looksRandom(value) && !code().MatchString(value)
	}
	return true
}

var spellings = map[string]string{
	"api": "API", "aws": "AWS", "gcp": "Google Cloud", "github": "GitHub", "gitlab": "GitLab", "id": "ID", "jwt": "JSON web token",
	"oauth": "OAuth", "openai": "OpenAI", "pat": "personal access token", "url": "URL", "generic": "",
}

// ruleName makes "github-pat" readable.
func ruleName(id string) string {
	id, _, _ = strings.Cut(id, ".")
	words := strings.Split(id, "-")
	for i, word := range words {
		if spelling, known := spellings[word]; known {
			words[i] = spelling
		}
	}
	name := strings.TrimSpace(strings.Join(words, " "))
	return strings.ToUpper(name[:1]) + name[1:]
}

package redact_test

import (
	"strings"
	"testing"

	"turnfold/replay/redact"
)

func TestAWordIsHiddenHoweverItIsWritten(t *testing.T) {
	for word, spellings := range map[string][]string{
		"Globex Industries": {
			"globex industries", "Globex\nIndustries", "Globex  Industries", "Globex** Industries", "Globex\u00a0Industries", "globex-industries",
			"GLOBEX_INDUSTRIES", "GlobexIndustries", "globex%20industries", `Globex\nIndustries`, "Globex</b> Industries", "Globex&nbsp;Industries",
			"Globex](https://g.test) Industries", "Globex\n    12→Industries", "Globex\n// Industries", "Glo**bex Industries", "Ｇｌｏｂｅｘ Industries",
			"Globex Indus-\ntries", "Glo\u200bbex Industries", "Globex\x1b[0m Industries",
		},
		"Zoë O'Neil":     {"Zoe\u0308 O’Neil", "ZOË O'NEIL", "zoe-oneil", `Zo\u00eb O'Neil`, "Zo%C3%AB+O%27Neil"},
		"Müller & Söhne": {"mueller-soehne", "Muller and Sohne", "Müller &amp; Söhne"},
		"Strasse":        {"Straße"},
		"Ромашка":        {"РОМАШКА"},
		"山田商事":           {"山田\n商事"},
		"acmecorp":       {"Acme Corp"},
		"C++":            {"C++"},
	} {
		for _, spelling := range spellings {
			wantRedacted(t, redact.Options{Hide: []string{word}}, "see src/"+spelling+"/x.", "see src/[REDACTED]/x.")
		}
	}
}

func TestAWordThatATitleCutShortIsHidden(t *testing.T) {
	wantRedacted(t, redact.Options{Hide: []string{"Globex Industries"}}, "Audit of Globex Ind…", "Audit of [REDACTED]…")
}

func TestAWordIsNotMadeOfItsNeighbours(t *testing.T) {
	text := "A plan a day, for C, at 100.0.5 or 10005."
	wantRedacted(t, redact.Options{Hide: strings.Fields("ana C++ 10.0.0.5")}, text, text)
}

package words_test

import (
	"testing"

	"turnfold/store/search/words"
)

func TestUnmarked(t *testing.T) {
	for markdown, want := range map[string]string{
		"## A **bold** and *slanted* `a*b*c` word":  "A bold and slanted a*b*c word",
		"- [x] see [the guide](https://a.example).": "see the guide.",
		"| a | b |\n|---|---|":                      "  a   b  \n",
		"```go\n# **kept**\n```":                    "\n# **kept**\n",
		"snake_case_name and 2 * 3 * 4":             "snake_case_name and 2 * 3 * 4",
	} {
		if got := words.Unmarked(markdown); got != want {
			t.Errorf("%q shows as %q, want %q", markdown, got, want)
		}
	}
}

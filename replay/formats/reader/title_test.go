package reader_test

import (
	"testing"

	"turnfold/replay/formats/reader"
)

func TestReplyTitleHasNoMarks(t *testing.T) {
	for reply, want := range map[string]string{
		"## Done\n\n- **Fixed** `a.go`\n- see [the docs](https://x.test)": "Done Fixed a.go see the docs",
		"> *Nearly* ~~all~~ **`ok`**":                                     "Nearly all ok",
		"```json\n{}\n```":                                                "{}",
		"2 * 3 * 4 in __init__.py, **/*.go and C#":                        "2 * 3 * 4 in __init__.py, **/*.go and C#",
	} {
		if got := reader.ReplyTitle(reply).Title; got != want {
			t.Errorf("%q gives the title %q, want %q", reply, got, want)
		}
	}
}

package claudecode

import (
	"testing"

	"github.com/tidwall/gjson"

	"turnfold/replay"
)

func TestPatchGetsItsTabsBack(t *testing.T) {
	const hunk = `"structuredPatch":[{"oldStart":2,"oldLines":2,"newStart":2,"newLines":2,"lines":["   a","-    b","+    c"]}]`
	for texts, want := range map[string]string{
		`"originalFile":"{\n\ta\n\t\tb\n","newString":"c"`:    " \ta\n-\t\tb\n+\t\tc\n",
		`"originalFile":"{\n  a\n\t\tb\n","newString":"c"`:    "   a\n-\t\tb\n+\t\tc\n",
		`"originalFile":"{\n  a\n    b\n","newString":"c"`:    "   a\n-    b\n+    c\n",
		`"originalFile":"{\n  a\n    b\n\tz","newString":"c"`: "   a\n-    b\n+    c\n",
		`"originalFile":"\\n\\t\n  a\n    b","newString":"c"`: "   a\n-    b\n+    c\n",
	} {
		var outcome replay.Outcome
		readStructured(gjson.Parse("{"+hunk+","+texts+"}"), "", &outcome)
		if got := outcome.Diffs[0].Patch; got != "@@ -2,2 +2,2 @@\n"+want {
			t.Errorf("%s: got %q, want %q", texts, got, want)
		}
	}
}

package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"turnfold/replay/formats/sample"
)

// The store hands old ledger entries over as a session grows, and a file read into memory does not.
func TestAHugeSessionAddsUpAsItsFileDoes(t *testing.T) {
	if testing.Short() {
		t.Skip("it writes 26,000 records")
	}
	t.Parallel()
	w := newWorld(t)
	c := sample.NewChat("s", longAgo).User("Start.")
	early, slow := c.Call("Bash", object{"command": "early"}), c.Call("Bash", object{"command": "slow"})
	c.Result(early, "ok", false, nil)
	for i := range 13_000 {
		if i%100 == 0 {
			c.Answer("Done.").User(fmt.Sprint("Turn ", i))
		}
		if c.Bash("ls", "ok"); i == 9_000 {
			w.write(c)
			w.ok("index")
		}
	}
	w.write(c.Result(slow, "late", true, nil).Answer("Done."))
	s := w.serve()

	fromFile := decoded[struct{ Totals object }](w, "export", c.Path(w.chats), "--format", "json", "--no-redact").Totals
	stored := decoded[[]struct{ Totals object }](w, "list", "--json")[0].Totals
	equal(t, "turns and tokens", []any{stored["turns"], stored["tokens"]}, []any{fromFile["turns"], fromFile["tokens"]})
	equal(t, "tools", decoded[struct{ Tools []toolJSON }](w, "usage", "--json").Tools, []toolJSON{{"Bash", 13_002, 1}})
	equal(t, "the late result's seam", text(s.page("/sessions/s").Find(".seam").First()), "2 tool calls · 1 failed")
	equal(t, "a link to an early call", s.send(http.MethodGet, "/sessions/s/call?id="+early, nil, asOwner).status, http.StatusSeeOther)
}

package e2e

import (
	"os"
	"testing"

	"turnfold/replay/formats/sample"
)

func TestASecretThatOnlyAnotherVersionLabelsIsHidden(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	id := sample.UUID("overwritten")
	w.write(sample.NewChat(id, longAgo).User("DB_PASSWORD=marigold42").Answer("Firstword, with tulip4821."))
	w.ok("index")
	must(t, os.Remove(sample.NewChat(id, longAgo).Path(w.chats)))
	w.write(sample.NewChat(id, longAgo).User("use marigold42").Answer("Done.").User("DB_PASSWORD=tulip4821").Answer("Noted."))
	w.ok("index")
	shown := w.ok("export", id, "--format", "md")
	holds(t, shown, "Noted.")
	lacks(t, shown, "marigold42", "Firstword")
	earlier := w.ok("export", decoded[[]sessionJSON](w, "list", "--json")[0].Earlier[0], "--format", "md")
	holds(t, earlier, "Firstword")
	lacks(t, earlier, "tulip4821")
}

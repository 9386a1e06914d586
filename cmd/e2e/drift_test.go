package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"turnfold/replay/formats/formattest"
	"turnfold/replay/formats/sample"
)

func TestAChangedStoreIsNamedWhereverTheListIsScrolled(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for i := range 70 {
		w.write(sample.NewChat(fmt.Sprint("s", i), longAgo).User(fmt.Sprint("Task ", i)).Answer("Done."))
	}
	database := filepath.Join(w.chats, "kandev.db")
	formattest.Exec(t, database, sample.KandevTables)
	b := w.serve().browse("/", 390)
	equal(t, "notices while all is read", b.eval(`document.querySelectorAll("#unread").length`), "0")

	formattest.Exec(t, database, `CREATE TABLE task_session_messages_v2 (content); INSERT INTO task_session_messages_v2 VALUES ('Go')`)
	b.awaitText("#unread", "kandev.db")
	b.await(`(scrollTo(0, document.body.scrollHeight), document.querySelectorAll(".row").length === 70)`)
	b.await(`(({top, bottom}) => scrollY > 0 && top >= 0 && bottom < innerHeight)(document.querySelector("#unread").getBoundingClientRect())`)
	equal(t, "notices", b.eval(`document.querySelectorAll("#unread").length`), "1")
	_, stderr, _ := w.run("index")
	holds(t, stderr, database, "tables that this turnfold does not read: task_session_messages_v2")
}

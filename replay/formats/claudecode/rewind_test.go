package claudecode_test

import (
	"strings"
	"testing"

	"turnfold/replay/formats/sample"
)

func TestWhatFollowsARewindOrASecondRoot(t *testing.T) {
	const caveat = "<local-command-caveat>Ignore.</local-command-caveat>"
	root, afterFirst := object{"parentUuid": nil}, object{}
	for name, c := range map[string]struct {
		then func(*sample.Chat)
		want string
	}{
		"a shell command": {func(c *sample.Chat) { c.User(caveat, meta, afterFirst).User("<bash-input>ls</bash-input>") }, "kept rewound kept"},
		"a local command": {func(c *sample.Chat) { c.User(caveat, meta, afterFirst).Local("/model", "Set.") }, "kept rewound kept"},
		"a root prompt":   {func(c *sample.Chat) { c.User("Afresh.", root) }, "doubtful doubtful kept"},
		"a root hook":     {func(c *sample.Chat) { c.Record("attachment", root).User("Afresh.") }, "doubtful doubtful kept"},
		"a root /clear":   {func(c *sample.Chat) { c.User(caveat, meta, root).Local("/clear", "") }, "kept kept kept"},
		"a reused caveat": {func(c *sample.Chat) {
			first := object{"parentUuid": c.User(caveat, meta).Parent}
			c.Local("/model", "Set.").User("Three.").Answer("Third.").User("<bash-input>ls</bash-input>", first)
		}, "kept kept kept kept kept"},
		"a compaction": {func(c *sample.Chat) { c.Compact("So far.").User("Go on.") }, "kept kept kept"},
	} {
		chat := chat().User("One.").Answer("First.")
		afterFirst["parentUuid"] = chat.Parent
		c.then(chat.User("Two.").Answer("Second."))
		var got []string
		for _, turn := range read(t, chat).Turns {
			switch {
			case turn.Abandoned:
				got = append(got, "rewound")
			case turn.Doubtful:
				got = append(got, "doubtful")
			default:
				got = append(got, "kept")
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("before %s the turns are %v, want %s", name, got, c.want)
		}
	}
}

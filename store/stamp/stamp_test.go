package stamp_test

import (
	"os"
	"testing"
	"testing/fstest"

	"turnfold/store"
	"turnfold/store/stamp"
)

func TestStampIsCurrent(t *testing.T) {
	if sum, err := stamp.Of(os.DirFS("../..")); err != nil || sum != store.Stamp {
		t.Errorf("a reader, a rule or the index has changed and the stamp has not (%v); run: go generate ./store", err)
	}
}

func TestOnlyCodeThatTheCacheDependsOnCounts(t *testing.T) {
	sum := func(name, code string) string {
		checkout := fstest.MapFS{"store/cache.go": {}, "replay/formats/pi/pi.go": {Data: []byte(`const kind = "a"`)}}
		checkout[name] = &fstest.MapFile{Data: []byte(code)}
		sum, err := stamp.Of(checkout)
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	plain := sum("store/cache.go", "")
	for _, c := range []struct {
		name, code string
		counts     bool
	}{
		{"replay/formats/pi/pi.go", `const kind = "b"`, true},
		{"replay/formats/new/new.go", `package new`, true},
		{"replay/builder.go", `package replay`, true},
		{"store/search/words/fold.go", `package words`, true},
		{"replay/formats/pi/pi.go", "// Why.\nconst  kind = \"a\"", false},
		{"replay/formats/pi/pi_test.go", `package pi`, false},
		{"replay/redact/scan.go", `package redact`, false},
	} {
		if changed := sum(c.name, c.code) != plain; changed != c.counts {
			t.Errorf("%s as %q changes the stamp: %v, want %v", c.name, c.code, changed, c.counts)
		}
	}
}

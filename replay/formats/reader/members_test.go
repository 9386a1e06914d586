package reader_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"turnfold/replay/formats/reader"
)

func FuzzMembersAgreeWithGJSON(f *testing.F) {
	for _, seed := range []string{
		`{}`, `[]`, `{"a":1,"b":[1,{"c":"}"}],"d":"x\\","e":"\"\\\"","f":null}`, "{ \"a\" :\t-1.5e3 ,\n\"b\" : true }", `[1,"two",[3],{"4":4},false]`, `{"cut":"sho`, `{"`, `[}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got, want []string
		for _, value := range reader.Members(text) {
			got = append(got, string(value), value.Parse().Raw)
		}
		if !gjson.Valid(text) || !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
			return
		}
		for _, value := range gjson.Parse(text).ForEach {
			want = append(want, value.Raw, value.Raw)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	})
}

func TestText(t *testing.T) {
	for raw, want := range map[reader.Raw]string{`"a"`: "a", `"a\n\u00e9\ud83d\ude00"`: "a\né😀",
		`"\ud83d\u0041 b"`: "\uFFFDA b", `12`: "", `"`: ""} {
		if got := raw.Text(); got != want {
			t.Errorf("%s spells %q, want %q", raw, got, want)
		}
	}
}

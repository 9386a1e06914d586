package reader_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"turnfold/replay/formats/reader"
)

func TestItems(t *testing.T) {
	for _, document := range []string{`[{"n":1}, {"n":2}]`, "{\"n\":1}\n{\"n\":2}\n"} {
		var got []int64
		err := reader.Items(strings.NewReader(document), reader.NewOut(nil), func(item gjson.Result) { got = append(got, item.Get("n").Int()) })
		if err != nil || !slices.Equal(got, []int64{1, 2}) {
			t.Errorf("%s: got %v, %v", document, got, err)
		}
	}
}

func TestAPieceThatIsTooLargeIsRefused(t *testing.T) {
	megabyte := strings.Repeat("x", 1<<20)
	pieces := []io.Reader{strings.NewReader(`["`)}
	for range reader.MaxPiece>>20 + 1 {
		pieces = append(pieces, strings.NewReader(megabyte))
	}
	err := reader.Items(io.MultiReader(pieces...), reader.NewOut(nil), func(gjson.Result) { t.Error("it was visited") })
	if err == nil || !strings.Contains(err.Error(), "over 256 MB") {
		t.Errorf("got %v", err)
	}
}

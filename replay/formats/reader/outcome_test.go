package reader_test

import (
	"testing"

	"turnfold/replay/formats/reader"
)

func TestErrorText(t *testing.T) {
	for text, want := range map[string]string{
		`400 {"error":{"message":"Too long"}}`:                       "400 Too long",
		`{"error":{"message":"{\"error\":{\"message\":\"Busy\"}}"}}`: "Busy",
		`} no body {`: `} no body {`,
		`{"code":7}`:  `{"code":7}`,
	} {
		if got := reader.ErrorText(text); got != want {
			t.Errorf("ErrorText(%s) = %s, want %s", text, got, want)
		}
	}
}

package reader_test

import (
	"encoding/json"
	"testing"

	"turnfold/replay/formats/reader"
)

func TestTrailSurvivesSaving(t *testing.T) {
	var before, after reader.Trail
	before.Open("first")
	before.Once("a")
	before.Open("second")
	saved, err := json.Marshal(before)
	if err != nil || json.Unmarshal(saved, &after) != nil {
		t.Fatalf("cannot save and load %s: %v", saved, err)
	}
	if turn, found := after.Find("a"); !found || after.Late(turn) != "first" || after.Once("a") || !after.Once("b") {
		t.Errorf("after loading, the trail is %+v", after)
	}
}

package views

import (
	"encoding/json"
	"slices"

	"turnfold/replay"
)

// turnChoices tells the script which turns there are to tick.
func (form ShareForm) turnChoices() string {
	type choice struct {
		ID     string `json:"id"`
		Number int    `json:"number"`
		Label  string `json:"label"`
		Chosen bool   `json:"chosen"`
	}
	choices := make([]choice, len(form.Review.Numbered))
	for i, turn := range form.Review.Numbered {
		choices[i] = choice{turn.ID, turn.Number, turn.Label[:replay.RuneStart(turn.Label, 80)], turn.Chosen}
	}
	encoded, _ := json.Marshal(choices) // nothing in it can fail
	return string(encoded)
}

// AddedOutput is a call whose output is added, as the reader will see it.
type AddedOutput struct{ Key, Place, Target string }

// AddedOutputs lists them in order.
func (r Review) AddedOutputs() (added []AddedOutput) {
	if len(r.Outputs) == 0 {
		return nil
	}
	played, calls := r.Snapshot, map[string]replay.Tool{}
	for _, turn := range played.Turns {
		for i := range turn.Steps {
			if step := &turn.Steps[i]; step.Kind == replay.Call && slices.ContainsFunc(r.Snapshot.Sharing.Outputs, step.Holds) {
				calls[turn.CallPlace(i)] = played.Events.Content(step).Tool
			}
		}
	}
	for _, output := range r.Outputs {
		tool := calls[output.Place]
		added = append(added, AddedOutput{output.Key, output.Place, dotted(tool.Name, replay.Label(tool.Target))})
	}
	return added
}

package handlers

import (
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"turnfold/replay"
	"turnfold/store/share"
	"turnfold/views"
)

// addPickedOutput takes the call that the owner pressed in the preview, which names it as "TURN/STEP".
func (s *Server) addPickedOutput(c echo.Context, form *views.ShareForm) {
	turnID, address, picked := strings.Cut(c.Request().PostFormValue("add-output"), "/")
	shown := s.previews.find(c.FormValue("preview"))
	if !picked || shown == nil {
		return
	}
	for _, turn := range shown.Snapshot.Turns {
		if step := number(address); turn.ID == turnID && step < len(turn.Steps) {
			form.Outputs = strings.Join(share.Words(form.Outputs, turn.CallPlace(step)), "\n")
			form.OpenTurn, form.OpenStep = turnID, address
		}
	}
}

// turnNear is the id of the turn with that number or, if it is left out, of the nearest one that is not.
func turnNear(played *replay.Played, wanted int) string {
	if wanted == 0 {
		return ""
	}
	after := slices.IndexFunc(played.Turns, func(turn *replay.Turn) bool { return turn.Number() >= wanted })
	if after < 0 {
		after = len(played.Turns) - 1
	}
	return played.Turns[after].ID
}

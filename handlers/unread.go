package handlers

import (
	"slices"

	"turnfold/replay/formats"
	"turnfold/store"
	"turnfold/views"
)

// unread lists all that could not be read in full. What may be hiding chats comes before files that are no transcripts.
func unread(problems []store.Problem, sessions []*store.Session) []views.Folder {
	var files, foreign []views.Folder
	for _, problem := range problems {
		file := views.Folder{Path: problem.Path, Finding: problem.String()}
		if problem.Cause == formats.ErrNotTranscript.Error() {
			foreign = append(foreign, file)
		} else {
			files = append(files, file)
		}
	}
	return slices.Concat(files, views.SkippedByFile(sessions), foreign)
}

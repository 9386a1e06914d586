package handlers

import (
	"slices"

	"turnfold/replay/formats"
	"turnfold/store"
	"turnfold/views"
)

// unread lists all that could not be read in full. What may be hiding chats comes before files that are no transcripts.
func unread(problems []store.Problem, sessions []*store.Session) []views.Folder {
	var files, records, foreign []views.Folder
	for _, problem := range problems {
		file := views.Folder{Path: problem.Path, Finding: problem.String()}
		if problem.Cause == formats.ErrNotTranscript.Error() {
			foreign = append(foreign, file)
		} else {
			files = append(files, file)
		}
	}
	for _, session := range sessions {
		records = append(records, views.Folder{Path: session.Path, Finding: views.SkippedRecords(&session.Summary)})
	}
	return slices.Concat(files, records, foreign)
}

package views

import (
	"slices"

	"turnfold/replay"
	"turnfold/store"
)

// SkippedByFile says what was skipped of the sessions, once for each file. A database holds many.
func SkippedByFile(sessions []*store.Session) (files []Folder) {
	byPath := map[string][]*store.Session{}
	for _, session := range sessions {
		if byPath[session.Path] == nil {
			files = append(files, Folder{Path: session.Path})
		}
		byPath[session.Path] = append(byPath[session.Path], session)
	}
	for i, file := range files {
		var sum replay.Summary
		for _, session := range byPath[file.Path] {
			sum.Damaged, sum.Unknown = sum.Damaged+session.Damaged, sum.Unknown+session.Unknown
			sum.DamagedLines = append(sum.DamagedLines, session.DamagedLines...)
			sum.UnknownTypes = append(sum.UnknownTypes, session.UnknownTypes...)
		}
		sum.UnknownTypes = slices.Compact(slices.Sorted(slices.Values(sum.UnknownTypes)))
		count := len(byPath[file.Path])
		files[i].Finding = SkippedRecords(&sum) + when(count > 1, " in "+Count(count, "session"))
	}
	return files
}

package aider

import (
	"cmp"
	"slices"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const fence = "```"

// blocksIn yields the fenced blocks of a reply, each with the name of the file that stands above it.
func blocksIn(reply string, yield func(named, block string)) {
	var above, named string
	var block strings.Builder
	var inBlock, inReplacement bool
	for line := range strings.Lines(reply) {
		bare := strings.TrimSpace(line)
		// A replacement can hold fences of its own.
		inReplacement = strings.HasPrefix(bare, "<<<<<") || inReplacement && !strings.HasPrefix(bare, ">>>>>")
		switch isFence := strings.HasPrefix(line, fence) && !inReplacement; {
		case isFence && inBlock:
			yield(named, block.String())
			inBlock, above = false, ""
			block.Reset()
		case isFence:
			// A block with no name of its own is for the same file as the last.
			inBlock, named = true, cmp.Or(above, named)
		case inBlock:
			block.WriteString(line)
		case bare != "":
			above = strings.Trim(bare, "#*`: ")
		}
	}
}

// editsTo finds a file's changes in a reply. Each is a fenced block, with the file's name above it or on its first line.
func editsTo(path, reply string) (diffs []replay.Diff) {
	blocksIn(reply, func(named, block string) { diffs = append(diffs, editsIn(path, named, block)...) })
	return diffs
}

// mismatchHeading stands above each block that Aider could not apply, and ends with the file's name.
const mismatchHeading = "## SearchReplaceNoExactMatch: This SEARCH block failed to exactly match lines in "

// sortBlocks parts a reply's replacements by Aider's report of those that failed. It has applied the others, and does not name them.
func sortBlocks(reply, report string) (applied, failed []replay.Diff) {
	// The report's lines have lost their indentation.
	same := func(a, b replay.Diff) bool {
		return sameFile(a.Path, b.Path) && slices.Equal(strings.Fields(a.Old+a.New), strings.Fields(b.Old+b.New))
	}
	var quoted []replay.Diff
	for _, section := range strings.Split(report, mismatchHeading)[1:] {
		path, rest, _ := strings.Cut(section, "\n")
		blocks := append(reader.Replacements(path, rest), replay.Diff{Path: path})
		quoted = append(quoted, blocks[0])
	}
	blocksIn(reply, func(named, block string) {
		if first, _, _ := strings.Cut(block, "\n"); !strings.HasPrefix(first, "<<<<<") {
			named = strings.TrimSpace(first)
		}
		for _, diff := range reader.Replacements(named, block) {
			if slices.ContainsFunc(quoted, func(other replay.Diff) bool { return same(diff, other) }) {
				failed = append(failed, diff)
			} else {
				applied = append(applied, diff)
			}
		}
	})
	if len(failed) < len(quoted) {
		// Any of the rest may be one that failed.
		return nil, quoted
	}
	return applied, failed
}

func editsIn(path, named, block string) []replay.Diff {
	first, _, _ := strings.Cut(block, "\n")
	switch isOwn := sameFile(named, path); {
	case strings.HasPrefix(first, "--- "):
		if header, _, _ := strings.Cut(block, "\n@@"); strings.HasSuffix(header, path) {
			return []replay.Diff{{Path: path, Patch: reader.Hunks(block)}}
		}
	case strings.Contains(block, "< SEARCH"):
		if isOwn && strings.HasPrefix(first, "<<<<<") || sameFile(strings.TrimSpace(first), path) {
			return reader.Replacements(path, block)
		}
	case isOwn:
		return []replay.Diff{{Path: path, New: block, Whole: true}}
	}
	return nil
}

// sameFile allows for a model that gives a file's name without its folder, or with more of it.
func sameFile(named, path string) bool {
	return named != "" && (named == path || strings.HasSuffix(path, "/"+named) || strings.HasSuffix(named, "/"+path))
}

package library

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"turnfold/replay/formats"
	"turnfold/store/archive"
)

// A transcript can need earlier files in two ways, and neither implies the other. Its parts are the same chat's, known by
// their names, and hold the turns that were rewound. Its bases are those that it quotes, which may be another chat's.

// addEarlierParts adds the best copy of each file that a transcript continues.
func (p *planner) addEarlierParts(transcript archive.Version, ranked []archive.Version) error {
	id, last := formats.PartOf(transcript.Format, transcript.Source.Path)
	added := map[string]bool{}
	for _, v := range ranked {
		named, part := formats.PartOf(v.Format, v.Source.Path)
		if named != id || part >= last || added[part] || !p.canWrite(v) {
			continue
		}
		path, err := p.place(v, nil, "")
		if err != nil {
			return err
		}
		added[part] = true
		p.add(v.ID, path)
	}
	return nil
}

// withBases adds to a plan the files that hold the start of its transcript's history. A Codex fork has only
// its own turns, and cannot be resumed without them. Lacking names one that the archive does not have.
// It reads each file's first record, and so is left out of the plan that a page makes to ask Restorable.
func (l *Library) withBases(ctx context.Context, plan []plannedFile, to string) (whole []plannedFile, lacking string, err error) {
	p := &planner{env: l.options.Env, to: to, files: plan}
	followed := map[string]bool{}
	for version := plan[0].version; ; {
		name, copies, err := l.baseOf(ctx, version)
		if err != nil {
			return nil, "", fmt.Errorf("find the file that it goes on from: %w", err)
		}
		if name == "" || followed[name] {
			return p.files, "", nil
		}
		if copies = slices.DeleteFunc(copies, func(v archive.Version) bool { return !p.canWrite(v) }); len(copies) == 0 {
			return p.files, name, nil
		}
		// History is referred to by byte offset, so the longest copy is the one that surely reaches it.
		base := slices.MaxFunc(copies, func(a, b archive.Version) int { return cmp.Compare(a.Size, b.Size) })
		followed[name], version = true, base.ID
		if slices.ContainsFunc(copies, p.isInPlace) {
			continue
		}
		path, err := p.place(base, copies, "")
		if errors.Is(err, errNoPlace) {
			return p.files, name, nil
		}
		p.add(base.ID, path)
	}
}

// baseOf names the file that a version goes on from, if any, and lists the archive's copies of that.
func (l *Library) baseOf(ctx context.Context, version int64) (name string, copies []archive.Version, err error) {
	content, err := l.archive.Content(ctx, archive.ByID(version))
	if err != nil {
		return "", nil, err
	}
	name = formats.BaseOf(content.Format, formats.File{Path: content.Source.Path, Content: content.From(ctx, 0)})
	if name == "" {
		return "", nil, nil
	}
	err = l.archive.Read(ctx, func(kept archive.Tx) (err error) {
		copies, err = kept.FilesNamed(content.Source.Machine(), content.Format, name)
		return err
	})
	return name, copies, err
}

// isInPlace says whether a copy is planned already, or the agent still has it, perhaps moved or compressed.
func (p *planner) isInPlace(v archive.Version) bool {
	return p.has(v) || p.to == "" && p.inAgentFolder(v) == v.Source.Path && isTaken(v.Source.Path)
}

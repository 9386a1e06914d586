package library

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
	"turnfold/store/archive"
	"turnfold/store/db"
	"turnfold/store/ingest"
)

func (p *planner) canWrite(v archive.Version) bool {
	if v.Converted {
		return false
	}
	if p.to != "" {
		return v.Source.Kind != archive.Rows
	}
	// Only the agent's own file is of use to the agent, and not an export or a log of the same chat.
	return v.Source.Kind == archive.File && (!v.Source.Dropped || len(formats.RootsOf(v.Format, p.env)) > 0)
}

func whyNot(v archive.Version) error {
	const instead = "; an export makes a file of it"
	switch {
	case v.Source.Kind == archive.Rows:
		return db.Refuse("it cannot be restored, because it is rows of %s, and turnfold writes to no agent's database"+instead, v.Source.Path)
	case v.Source.Kind == archive.Events, v.Source.Kind == archive.EarlierEvents:
		return db.Refuse("it cannot be restored, because its file was gone before turnfold kept files whole" + instead)
	case v.Converted:
		return db.Refuse("it cannot be restored, because its file also held a chat that was forgotten" + instead)
	}
	return errNoPlace
}

var errNoPlace = db.Refuse("it came from an export or was dropped on the page, so turnfold knows no place for it; name a folder with --to")

// place says where a transcript goes.
func (p *planner) place(v archive.Version, versions []archive.Version, id string) (string, error) {
	path := v.Source.Path
	if v.Source.Kind == archive.Exported {
		return filepath.Join(p.to, cmp.Or(id, "chat")+".json"), nil
	}
	if below, inside := relativeTo(p.from, path); p.from != "" && inside {
		return filepath.Join(p.into, below), nil
	}
	if p.to != "" {
		return filepath.Join(p.to, filepath.Base(path)), nil
	}
	// The best copy may be in a backup or a drop, and another copy know the agent's own place.
	candidates := slices.Clone(versions)
	slices.Reverse(candidates)
	for _, other := range slices.Insert(candidates, 0, v) {
		sameForm := other.Format == v.Format && filepath.Ext(other.Source.Path) == filepath.Ext(path)
		if place := p.inAgentFolder(other); sameForm && place != "" {
			return place, nil
		}
	}
	if v.Source.Dropped {
		return "", errNoPlace
	}
	return path, nil
}

// inAgentFolder returns a source's path in the agent's folder of today, or "". It may be from another home.
func (p *planner) inAgentFolder(v archive.Version) string {
	if v.Source.Machine() != "" {
		return ""
	}
	path, roots := v.Source.Path, formats.RootsOf(v.Format, p.env)
	usual := formats.RootsOf(v.Format, reader.Env{Disk: p.env.Disk, Getenv: func(string) string { return "" }})
	for i, root := range roots {
		if _, inside := relativeTo(ingest.Real(root), path); inside {
			return path
		}
		if i >= len(usual) {
			continue
		}
		separator := string(filepath.Separator)
		if _, below, found := strings.Cut(path, separator+usual[i]+separator); found {
			return filepath.Join(root, below)
		}
	}
	return ""
}

// strays says that a side file would land in no place of the agent's, as one from a temporary folder does if its transcript moves.
func (p *planner) strays(side archive.Version, path, format, transcript string) bool {
	inFolderOf := func(file string) bool {
		_, inside := relativeTo(filepath.Dir(file), path)
		return inside
	}
	return p.to == "" && path != side.Source.Path && !inFolderOf(transcript) &&
		!slices.ContainsFunc(formats.RootsOf(format, p.env), inFolderOf)
}

// confine keeps a file inside the folder that the user named.
func (p *planner) confine(path string) string {
	if _, inside := relativeTo(p.to, path); p.to != "" && !inside {
		return filepath.Join(p.to, filepath.Base(path))
	}
	return path
}

// relativeTo returns a path from a folder on, and whether it is inside that folder.
func relativeTo(folder, path string) (below string, inside bool) {
	below, err := filepath.Rel(folder, path)
	return below, err == nil && filepath.IsLocal(below)
}

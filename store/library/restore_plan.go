package library

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// plannedFile is a version, and where it goes.
type plannedFile struct {
	version int64
	path    string
	content *archive.Content
}

// planner works out which files make up a session, and where they belong.
type planner struct {
	kept  archive.Tx
	cache *store.Tx
	env   reader.Env
	to    string
	files []plannedFile
	// from and into are the folders that the session's transcript was in, and goes to.
	from, into string
}

// Restorable says why a session cannot be put back where its agent looks, or is nil.
func (s *Session) Restorable(ctx context.Context) error {
	plan, err := s.library.plan(ctx, s.tx, s.ID, "")
	if err != nil || s.Machine != "" {
		return err
	}
	content, err := s.library.archive.Content(ctx, archive.ByID(plan[0].version))
	if err == nil && compare(content, plan[0].path) == InTheWay {
		return db.Refuse("another file is at %s; turnfold restore --to writes it to a folder of your choice", plan[0].path)
	}
	return err
}

func (l *Library) planRestore(ctx context.Context, id, to string) ([]plannedFile, error) {
	return store.Get(ctx, l.cache, func(t *store.Tx) ([]plannedFile, error) { return l.plan(ctx, t, id, to) })
}

func (l *Library) plan(ctx context.Context, t *store.Tx, id, to string) ([]plannedFile, error) {
	p := &planner{cache: t, env: l.options.Env, to: to}
	err := l.archive.Read(ctx, func(kept archive.Tx) error {
		p.kept = kept
		chat, version, err := kept.Resolve(id)
		if err != nil {
			return err
		}
		if err := p.addChat(chat.Key, version, chat.ID); err != nil {
			return err
		}
		family, err := t.Family(kept, chat)
		if err != nil {
			return err
		}
		for _, key := range slices.DeleteFunc(family, func(key int64) bool { return key == chat.Key }) {
			// A subagent with no file of its own is in its parent's, or was never in one.
			err := p.addChat(key, 0, "")
			if _, refused := errors.AsType[*db.Refusal](err); err != nil && !refused {
				return err
			}
		}
		return nil
	})
	return p.files, err
}

// addChat adds a chat's best transcript, or the wanted version of it, and its side files.
func (p *planner) addChat(key, wanted int64, id string) error {
	versions, err := p.kept.VersionsOf(key)
	if err != nil {
		return err
	}
	transcripts, err := p.rank(key, wanted, versions)
	if err != nil || len(transcripts) == 0 {
		return cmp.Or(err, db.Refuse("the archive has no file of it"))
	}
	at := slices.IndexFunc(transcripts, p.canWrite)
	if at < 0 {
		return whyNot(transcripts[0])
	}
	// A fork has copies of its original's subagents, and each must get back its own.
	if own := slices.IndexFunc(transcripts, p.has); own >= 0 {
		at = own
	}
	transcript := transcripts[at]
	path, err := p.place(transcript, versions, id)
	if err != nil {
		return err
	}
	if p.add(transcript.ID, path); p.from == "" {
		p.from, p.into = filepath.Dir(transcript.Source.Path), filepath.Dir(path)
		if err := p.addAttached(transcript); err != nil {
			return err
		}
	}
	if err := p.addEarlierParts(transcript, transcripts); err != nil {
		return err
	}
	for _, side := range slices.Backward(versions) {
		if side.Source.Kind != archive.Side || formats.KeptInPart(side.Source.Path) {
			continue
		}
		name, err := p.kept.SideFileName(side.ID, key)
		if err != nil {
			return err
		}
		if beside := filepath.Join(filepath.Dir(path), name); !p.strays(side, beside, transcript.Format, path) {
			p.add(side.ID, beside)
		}
	}
	p.addTwin(transcript, transcripts, filepath.Dir(path))
	return nil
}

// addTwin adds the other file of a transcript's pair, unless that is there as a side file.
func (p *planner) addTwin(transcript archive.Version, ranked []archive.Version, folder string) {
	pair := formats.PairOf(transcript.Source.Path)
	if pair == nil {
		return
	}
	for _, v := range ranked {
		if path := v.Source.Path; (path == pair.Better || path == pair.Lesser) && p.canWrite(v) {
			p.add(v.ID, filepath.Join(folder, filepath.Base(path)))
		}
	}
}

// addAttached adds the transcripts that were in a transcript's own folders, whichever chats they are.
func (p *planner) addAttached(transcript archive.Version) error {
	for _, folder := range formats.AttachmentsOf(transcript.Format, transcript.Source.Path) {
		versions, err := p.kept.FilesUnder(folder)
		if err != nil {
			return err
		}
		for _, v := range versions {
			if below, err := filepath.Rel(p.from, v.Source.Path); err == nil && !v.Converted {
				p.add(v.ID, filepath.Join(p.into, below))
			}
		}
	}
	return nil
}

func (p *planner) has(v archive.Version) bool {
	return slices.ContainsFunc(p.files, func(f plannedFile) bool { return f.version == v.ID })
}

func (p *planner) add(version int64, path string) {
	path = p.confine(path)
	if !slices.ContainsFunc(p.files, func(f plannedFile) bool { return f.path == path || f.version == version }) {
		p.files = append(p.files, plannedFile{version: version, path: path})
	}
}

// rank lists a chat's transcripts best first, and then those that the cache does not have, newest first.
func (p *planner) rank(key, wanted int64, versions []archive.Version) ([]archive.Version, error) {
	ranked, err := p.cache.RankedVersions(key)
	transcripts := slices.DeleteFunc(slices.Clone(versions), func(v archive.Version) bool {
		return v.Source.Kind == archive.Side || wanted != 0 && v.ID != wanted
	})
	position := func(v archive.Version) int {
		if at := slices.Index(ranked, v.ID); at >= 0 {
			return at
		}
		return len(ranked)
	}
	slices.SortFunc(transcripts, func(a, b archive.Version) int { return cmp.Or(position(a)-position(b), cmp.Compare(b.ID, a.ID)) })
	return transcripts, err
}

package disk

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
)

// Load reads the file at path into memory, with the subagents that are kept
// beside it, and returns its sessions. Those with no turn are left out.
func Load(ctx context.Context, path string) ([]*replay.Transcript, error) {
	sessions, err := load(ctx, path, nil)
	return slices.DeleteFunc(sessions, func(t *replay.Transcript) bool { return len(t.Play().Turns) == 0 }), err
}

// Play is Load for a file of any size. It writes each session's events on a new tape.
func Play(ctx context.Context, path string, detail replay.Detail, newTape func() replay.Tape) (sessions []*replay.Played, err error) {
	type recording struct {
		tape   replay.Tape
		player *replay.Player
	}
	recordings := map[*replay.Transcript]recording{}
	recordingOf := func(t *replay.Transcript) recording {
		if _, begun := recordings[t]; !begun {
			recordings[t] = recording{newTape(), replay.NewPlayer(detail)}
		}
		return recordings[t]
	}
	heads, err := load(ctx, path, func(t *replay.Transcript, e *replay.Event) {
		r := recordingOf(t)
		r.tape.Add(e)
		r.player.Add(e)
	})
	finish := func(t *replay.Transcript, subagents []*replay.Played) *replay.Played {
		r := recordingOf(t)
		return r.player.Finish(t.Head, r.tape, subagents)
	}
	for _, session := range heads {
		var subagents []*replay.Played
		for _, subagent := range session.Subagents {
			subagents = append(subagents, finish(subagent, nil))
		}
		if played := finish(session, subagents); len(played.Turns) > 0 {
			sessions = append(sessions, played)
		}
	}
	return sessions, err
}

func load(ctx context.Context, path string, divert func(*replay.Transcript, *replay.Event)) ([]*replay.Transcript, error) {
	own, beside := NewMemory(), NewMemory()
	own.Divert, beside.Divert = divert, divert
	if err := read(ctx, path, own); err != nil && (len(own.Transcripts) == 0 || !errors.Is(err, formats.ErrNewTables)) {
		return nil, err
	}
	for _, companion := range Companions(path) {
		// One unreadable subagent is no reason to refuse the session.
		_ = filepath.WalkDir(companion, func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && formats.Candidate(file) {
				_ = read(ctx, file, beside)
			}
			return nil
		})
	}
	var sessions []*replay.Transcript
	for i, transcript := range slices.Concat(own.Transcripts, beside.Transcripts) {
		parent := own.Find(transcript.Parent)
		if parent != nil && parent != transcript && own.Find(parent.Parent) == nil {
			parent.Subagents = append(parent.Subagents, transcript)
		} else if i < len(own.Transcripts) {
			sessions = append(sessions, transcript)
		}
	}
	return sessions, ctx.Err()
}

// LoadExport reads a JSON export that is in memory. Nothing that it names is looked for on the disk.
func LoadExport(ctx context.Context, content []byte) (*replay.Transcript, error) {
	source, err := formats.Open(formats.File{Path: "export.json", Content: bytes.NewReader(content)})
	if err != nil {
		return nil, err
	}
	defer source.Close()
	var into formats.Memory
	if _, err := source.Read(ctx, &into); err != nil {
		return nil, err
	}
	if len(into.Transcripts) == 0 {
		return nil, errors.New("it holds no session")
	}
	session := into.Transcripts[0]
	session.Subagents = into.Transcripts[1:]
	return session, nil
}

// NewMemory returns a Sink that keeps sessions in memory, and finds their side files on the disk.
func NewMemory() *formats.Memory {
	return &formats.Memory{SideFiles: func(_ replay.Head, folder, name string) ([]byte, bool) { return SideFile(folder, name) }}
}

func read(ctx context.Context, path string, into *formats.Memory) error {
	content, info, err := Open(path)
	if err != nil {
		return err
	}
	defer content.Close()
	file, first := formats.File{Path: path, Modified: info.ModTime().UnixMilli(), Content: content}, len(into.Transcripts)
	file.Earlier = earlierThan(path)
	readAll := func(source *formats.Source, err error) error {
		if err != nil {
			return err
		}
		defer source.Close()
		_, err = source.Read(ctx, into)
		return err
	}
	readPart := func(part formats.Part) error {
		if part.Empty {
			return nil
		}
		file.Content = bytes.NewReader(part.Content)
		return readAll(formats.OpenPart(file, part.Format))
	}
	switch err = readAll(formats.Open(file)); {
	case errors.Is(err, formats.ErrExport):
		err = formats.Split(ctx, io.NewSectionReader(content, 0, info.Size()), readPart)
	case errors.Is(err, formats.ErrDatabase):
		err = SplitDatabase(ctx, path, nil, readPart)
	}
	for _, transcript := range into.Transcripts[first:] {
		transcript.UpdatedAt = cmp.Or(transcript.UpdatedAt, file.Modified)
	}
	return err
}

// Companions lists the files and folders that hold the subagents of the transcript at path.
func Companions(path string) []string {
	format, _ := Recognise(path)
	if format == nil || format.Companions == nil {
		return nil
	}
	return format.Companions(FS{}, path)
}

// Recognise tells a file's format by its start. For an export or a database, it is nil.
func Recognise(path string) (*reader.Format, error) {
	content, _, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	source, err := formats.Open(formats.File{Path: path, Content: content})
	switch {
	case errors.Is(err, formats.ErrExport), errors.Is(err, formats.ErrDatabase):
		return nil, nil
	case err != nil:
		return nil, err
	}
	defer source.Close()
	return source.Format(), nil
}

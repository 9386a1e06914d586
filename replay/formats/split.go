package formats

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"

	"github.com/tidwall/gjson"

	"turnfold/replay/formats/reader"
)

// exportName matches the chats in a data export, which a large one splits into numbered files.
const exportName = "conversations*.json"

// ErrBadZip refuses a zip that has no list of its files.
var ErrBadZip = errors.New("the zip is damaged or cut short, as after a download that did not finish")

// Part is one chat out of an export or a database. It can be archived, read and forgotten by itself.
type Part struct {
	// Name is unique within the file.
	Name, Format string
	// Content is nil for a database's chat whose Stamp has not changed, or that is Empty. It is good only during the visit.
	Content []byte
	// After is the size of the chat's last copy, if Content is only what follows that.
	After         int64
	Stamp         string
	IsRows, Empty bool
}

// Split visits the chats of an export: a list of them, or a zip of such lists.
func Split(ctx context.Context, export *io.SectionReader, visit func(Part) error) error {
	s := splitter{ctx: ctx, visit: visit, names: map[string]int{}}
	magic := make([]byte, len(zipMagic))
	if _, err := export.ReadAt(magic, 0); err != nil || string(magic) != zipMagic {
		return s.splitList(export)
	}
	sizes := &expansion{}
	archive, err := zip.NewReader(meteredZip{export, sizes}, export.Size())
	if errors.Is(err, zip.ErrFormat) {
		return ErrBadZip
	}
	if err != nil {
		return fmt.Errorf("open the zip: %w", err)
	}
	for _, entry := range archive.File {
		if matched, _ := path.Match(exportName, path.Base(entry.Name)); !matched {
			continue
		}
		content, err := entry.Open()
		if err == nil {
			err = s.splitList(unpacking{sizes, content})
		}
		if err != nil && !errors.Is(err, ErrEmpty) && !errors.Is(err, ErrNotTranscript) {
			return err
		}
	}
	if len(s.names) == 0 {
		return ErrNotTranscript
	}
	return nil
}

type splitter struct {
	ctx   context.Context
	visit func(Part) error
	// names counts the chats of each name so far.
	names map[string]int
}

func (s splitter) splitList(content io.Reader) error {
	list := newSource(File{Content: content})
	defer list.Close()
	if err := list.recognise(); err != nil {
		return err
	}
	if list.format.ChatID == nil {
		return ErrNotTranscript
	}
	ctx, stop := context.WithCancelCause(s.ctx)
	defer stop(nil)
	err := reader.Items(cancellable{ctx, list.text}, reader.NewOut(nil), func(item gjson.Result) {
		if !item.IsObject() || ctx.Err() != nil {
			return
		}
		name := list.format.ChatID(item)
		if s.names[name]++; s.names[name] > 1 || name == "" {
			name += "#" + strconv.Itoa(s.names[name])
		}
		if err := s.visit(Part{Name: name, Format: list.format.Name, Content: []byte(item.Raw)}); err != nil {
			stop(err)
		}
	})
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

type meteredZip struct {
	file  *io.SectionReader
	sizes *expansion
}

func (m meteredZip) ReadAt(p []byte, offset int64) (int, error) {
	n, err := m.file.ReadAt(p, offset)
	// A zip's entries can overlap, and bytes that are read again earn nothing more.
	m.sizes.packed = min(m.sizes.packed+int64(n), m.file.Size())
	return n, err
}

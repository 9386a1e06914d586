package handlers

import (
	"cmp"
	"io"
	"mime"
	"regexp"
	"strings"

	"github.com/klauspost/compress/gzip"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/store/db"
	"turnfold/store/library"
	"turnfold/store/spill"
	"turnfold/views"
)

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

func sendExport(r *sessionRequest) (reply, error) {
	format := cmp.Or(r.QueryParam("format"), "html")
	if views.ExportTypes[format] == "" {
		return reply{}, &db.Refusal{Reason: "the format must be html, md or json"}
	}
	if isGuest(r) {
		return reply{send: func() error { return r.sendToGuest(format) }}, nil
	}
	return reply{send: func() error { return r.writeExport(longTransfer(r), format) }}, nil
}

// sendMarkdown is for the reader's own agent, which fetches it and does not download it.
func sendMarkdown(r *sessionRequest) (reply, error) {
	r.Response().Before(func() { r.Response().Header().Del("Content-Disposition") })
	return reply{send: func() error { return r.sendToGuest("md") }}, nil
}

func (r *sessionRequest) writeExport(to io.Writer, format string) error {
	played, err := r.exported(format)
	if err != nil {
		return err
	}
	export := views.NewExport(played, r.server.Prices.Cost, r.renderer.Clock.Location())
	export.Note = r.exportNote
	slug := strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(export.Title), "-"), "-")
	name := cmp.Or(slug[:min(len(slug), 60)], "session") + "." + format
	header := r.Response().Header()
	header.Set("Content-Type", views.ExportTypes[format])
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	return export.Write(r.Request().Context(), to, format)
}

// sendToGuest writes the whole file first, so that a reader who stalls holds up no other.
func (r *sessionRequest) sendToGuest(format string) error {
	link, err := r.server.downloads.join(r.Param("token"))
	if err != nil {
		return err
	}
	defer r.server.downloads.leave(link)
	var file spill.Buffer
	err = link.writeInTurn(r.Request().Context(), func() error {
		packer, _ := gzip.NewWriterLevel(&file, gzip.BestSpeed) // the level is valid
		return cmp.Or(r.writeExport(packer, format), packer.Close())
	})
	if err != nil {
		return err
	}
	var body io.Reader = file.Reader()
	if strings.Contains(r.Request().Header.Get("Accept-Encoding"), "gzip") {
		r.Response().Header().Set("Content-Encoding", "gzip")
	} else if body, err = gzip.NewReader(body); err != nil {
		return err
	}
	// In pieces, so that each moves the deadline on.
	_, err = io.Copy(longTransfer(r), struct{ io.Reader }{body})
	return err
}

// ownerExport holds what the format does by default, or the content that the address asks for.
func (r *sessionRequest) ownerExport(id, format string) (played *replay.Played, err error) {
	export := library.Export{At: r.server.Now()}
	if export.Content, err = excerpt.ParseContent(cmp.Or(r.QueryParam("content"), string(library.DefaultContent(format)))); err != nil {
		return nil, badRequest(err)
	}
	result, err := r.server.Library.Export(r.Request().Context(), id, export)
	if err != nil {
		return nil, err
	}
	r.exportNote = views.ExportNote(string(export.Content), "", true)
	return result.Snapshot, nil
}

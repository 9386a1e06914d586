package handlers

import (
	"cmp"
	"mime"
	"regexp"
	"strings"

	"turnfold/replay/excerpt"
	"turnfold/replay/redact"
	"turnfold/store"
	"turnfold/store/share"
	"turnfold/views"
)

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

func sendExport(v *visit) (reply, error) {
	extension := cmp.Or(v.QueryParam("format"), "html")
	mediaType, known := views.ExportTypes[extension]
	if !known {
		return reply{}, &store.Refusal{Reason: "the format must be html, md or json"}
	}
	transcript, err := v.book.transcript()
	if err != nil {
		return reply{}, err
	}
	return reply{send: func() (err error) {
		ctx, s := v.Request().Context(), v.server
		// A guest's copy is redacted already.
		if !v.page.Guest {
			options := &redact.Options{Home: s.Sharing.Home}
			if options.Parent, err = s.Sharing.Parent(ctx, v.Param("id")); err == nil {
				transcript, err = share.ForExport(ctx, transcript, excerpt.Selection{Content: excerpt.All}, options, s.Now())
			}
			if err != nil {
				return err
			}
		}
		export := views.NewExport(transcript, s.Prices.Cost, v.renderer.Clock.Location())
		slug := strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(export.Title), "-"), "-")
		header := v.Response().Header()
		header.Set("Content-Type", mediaType)
		header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": cmp.Or(slug[:min(len(slug), 60)], "session") + "." + extension}))
		return export.Write(ctx, patient(v), extension)
	}}, nil
}

package handlers

import (
	"cmp"
	"mime"
	"regexp"
	"strings"

	"turnfold/store/db"
	"turnfold/views"
)

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

func sendExport(r *sessionRequest) (reply, error) {
	extension := cmp.Or(r.QueryParam("format"), "html")
	mediaType, known := views.ExportTypes[extension]
	if !known {
		return reply{}, &db.Refusal{Reason: "the format must be html, md or json"}
	}
	return reply{send: func() error {
		ctx, s := r.Request().Context(), r.server
		transcript, err := r.exported()
		if err != nil {
			return err
		}
		export := views.NewExport(transcript, s.Prices.Cost, r.renderer.Clock.Location())
		slug := strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(export.Title), "-"), "-")
		header := r.Response().Header()
		header.Set("Content-Type", mediaType)
		header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": cmp.Or(slug[:min(len(slug), 60)], "session") + "." + extension}))
		return export.Write(ctx, longTransfer(r), extension)
	}}, nil
}

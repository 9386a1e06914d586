package cli

import (
	"context"
	"os/exec"
	"time"

	"turnfold/replay"
	"turnfold/replay/price"
	"turnfold/store/share"
	"turnfold/store/share/gist"
	"turnfold/store/spill"
	"turnfold/views"
)

// documentFor writes a link's snapshot in the form that its destination takes.
func documentFor(ctx context.Context, link share.Link, snapshot *replay.Played, prices price.Table) (share.Document, error) {
	export, format := views.NewExport(snapshot, prices.Cost, time.UTC), "json"
	export.Note = views.ExportNote(link.Content, link.Turns, true)
	switch link.To.Kind() {
	case share.KindGist:
		summary, parts := export.Gist(gist.PartSize)
		return share.Document{Parts: parts, Summary: summary}, snapshot.Err()
	case share.KindBucket:
		format = "html"
	}
	document := share.Document{File: &spill.Buffer{}}
	return document, export.Write(ctx, document.File, format)
}

// ownerName is the name that the user commits under, or "".
func (a *app) ownerName(ctx context.Context) string {
	git := exec.CommandContext(ctx, "git", "config", "--global", "--includes", "user.name")
	git.Env = []string{"HOME=" + a.home()}
	for _, name := range []string{"XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"} {
		if value := a.getenv(name); value != "" {
			git.Env = append(git.Env, name+"="+value)
		}
	}
	name, _ := git.Output() // a link can do without
	return replay.Label(string(name))
}

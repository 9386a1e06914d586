package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"turnfold/store/ingest"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progressReporter redraws one line on a terminal, and elsewhere writes a line now and then.
func (a *app) progressReporter() func(ingest.Progress) {
	var started, reported time.Time
	var failure string
	warned := map[string]bool{}
	show := func(text string, last bool) {
		switch {
		case isTerminal(a.errs) && last:
			fmt.Fprintf(a.errs, "\r%-50s\n", text)
		case isTerminal(a.errs):
			fmt.Fprintf(a.errs, "\r%-50s", text)
		case last || time.Since(reported) > 2*time.Second:
			reported = time.Now()
			a.tell("%s", text)
		}
	}
	return func(p ingest.Progress) {
		for _, folder := range p.Folders {
			if !warned[folder.Path] {
				warned[folder.Path] = true
				a.tell("turnfold: cannot read %s: %s", folder.Path, folder.Cause)
			}
		}
		if p.Failure != failure && p.Failure != "" {
			a.tell("turnfold: indexing has stopped: %s", p.Failure)
		}
		if failure = p.Failure; started.IsZero() && p.Lengthy {
			started = time.Now()
		}
		switch {
		case started.IsZero():
		case p.Reading():
			show(fmt.Sprintf("Reading transcripts: %d of %d", p.Read, p.Files), false)
		case p.Files > 0 || p.Unsearchable > 0:
			show("Building the search index", false)
		default:
			show(fmt.Sprintf("Indexed in %.1f s", time.Since(started).Seconds()), true)
			started = time.Time{}
		}
	}
}

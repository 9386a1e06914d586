package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/adrg/xdg"
	"github.com/spf13/cobra"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
	"turnfold/replay/price"
	"turnfold/store"
	"turnfold/store/ingest"
	"turnfold/store/share"
	"turnfold/views"
)

// data is an open data folder.
type data struct {
	*share.Service
	indexer *ingest.Indexer
	prices  price.Table
	// searched lists the paths that transcripts are looked for in.
	searched []string
}

// inData is the path of a file in the data folder.
func (a *app) inData(name string) string {
	dir := cmp.Or(a.dataDir, filepath.Join(xdg.DataHome, "turnfold"))
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return filepath.Join(ingest.Real(dir), name)
}

func (a *app) home() string { return cmp.Or(a.getenv("USERPROFILE"), a.getenv("HOME")) }

// withData runs use on the data folder. With paths it reads and shows only
// those; with none it reads the agents' usual folders and shows all it has.
func (a *app) withData(ctx context.Context, paths []string, use func(*data) error) (err error) {
	d := &data{Service: &share.Service{Now: a.now, Home: a.home()}}
	roots, err := ingest.Resolve(paths)
	if err != nil {
		return err
	}
	var options store.Options
	if len(paths) > 0 {
		options.Scope = append([]string{a.inData("imports")}, roots...)
		for _, path := range paths {
			absolute, _ := filepath.Abs(path)
			d.searched = append(d.searched, absolute)
		}
	} else {
		d.searched = formats.Roots(reader.Env{Home: a.home(), Getenv: a.getenv})
		if roots, err = ingest.Resolve(d.searched); err != nil {
			return err
		}
	}
	d.prices = a.prices()
	if d.Sessions, err = store.Open(ctx, a.inData("sessions.db"), options); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.Sessions.Close()) }()
	if d.Shares, err = store.Open(ctx, a.inData("shares.db"), store.Options{Durable: true}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.Shares.Close()) }()
	d.indexer = &ingest.Indexer{Store: d.Sessions, Roots: roots, Skip: a.inData(""), OnProgress: a.progressReporter()}
	d.Encode = func(w io.Writer, snapshot *replay.Transcript) error {
		return views.NewExport(snapshot, d.prices.Cost, time.UTC).Write(ctx, w, "json")
	}
	if err := a.checkNamed(ctx, d, paths); err != nil {
		return err
	}
	return use(d)
}

// inStore is the body of a command that needs the data folder and no transcript.
func (a *app) inStore(do func(ctx context.Context, d *data, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		return a.withData(command.Context(), nil, func(d *data) error { return do(command.Context(), d, args) })
	}
}

// checkNamed reports the named paths that cannot be read, and fails if that is all of them.
func (a *app) checkNamed(ctx context.Context, d *data, paths []string) error {
	var problems []error
	for i, path := range paths {
		err := ingest.Check(path)
		if err == nil {
			continue
		}
		// A path that is gone still names the sessions that were archived from it.
		if stored, _ := store.Get(ctx, d.Sessions, func(v *store.View) (bool, error) { return v.Holds(ingest.Real(d.searched[i])) }); !stored {
			problems = append(problems, fmt.Errorf("cannot read %s: %s", path, ingest.Cause(err)))
		}
	}
	if len(problems) == len(paths) {
		return errors.Join(problems...)
	}
	for _, problem := range problems {
		a.tell("turnfold: %v", problem)
	}
	return nil
}

// refresh reads what has changed. If the store cannot be written to, what it holds is still worth showing.
func (a *app) refresh(ctx context.Context, indexer *ingest.Indexer) error {
	err := indexer.Once(ctx)
	if _, isFault := errors.AsType[*store.Fault](err); isFault {
		a.tell("turnfold: showing what was stored before: %v", err)
		return nil
	}
	return err
}

// find returns a session by its id or a prefix, as its file is now.
func (a *app) find(ctx context.Context, d *data, id string) (*store.Session, error) {
	lookUp := func() (*store.Session, error) {
		return store.Get(ctx, d.Sessions, func(v *store.View) (*store.Session, error) { return v.Find(id) })
	}
	// A stored session may be from outside the usual folders.
	if session, err := lookUp(); err == nil && !session.Archived {
		if d.indexer.Roots, err = ingest.Resolve([]string{session.Path}); err != nil {
			return nil, err
		}
	}
	if err := a.refresh(ctx, d.indexer); err != nil {
		return nil, err
	}
	session, err := lookUp()
	if errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("there is no session or file %q; turnfold list shows the sessions", id)
	}
	return session, err
}

// isFile says whether a SESSION|FILE argument names a file.
func isFile(argument string) bool {
	info, err := os.Stat(argument)
	return err == nil && !info.IsDir() || strings.ContainsAny(argument, `/\`)
}

// choose picks one of a file's sessions. The id may be empty if there is only one.
func choose(file string, ids []string, id string) (int, error) {
	var matches []int
	for i, candidate := range ids {
		if candidate == id {
			return i, nil
		}
		if strings.HasPrefix(candidate, id) {
			matches = append(matches, i)
		}
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(ids) == 0:
		return 0, fmt.Errorf("%s holds no turn of a chat", file)
	}
	return 0, fmt.Errorf("%s holds %s; choose one with --session, such as %s", file, views.Count(len(ids), "session"), strings.Join(ids[:min(len(ids), 5)], ", "))
}

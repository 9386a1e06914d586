package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/adrg/xdg"
	"github.com/spf13/cobra"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
	"turnfold/replay/price"
	"turnfold/store"
	"turnfold/store/db"
	"turnfold/store/disk"
	"turnfold/store/ingest"
	"turnfold/store/library"
	"turnfold/store/share"
	"turnfold/views"
)

// data is an open data folder.
type data struct {
	*library.Library
	prices price.Table
	// ownerURL is the address that the server was last started at.
	ownerURL func() string
}

// inData is the path of a file in the data folder.
func (a *app) inData(name string) string {
	dir := cmp.Or(a.dataDir, filepath.Join(xdg.DataHome, "turnfold"))
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return filepath.Join(ingest.Real(dir), name)
}

// home is the folder that agents take for the user's. WSL and Wine can pass USERPROFILE on to Linux, and Git Bash sets HOME on Windows.
func (a *app) home() string {
	if runtime.GOOS == "windows" {
		return cmp.Or(a.getenv("USERPROFILE"), a.getenv("HOME"))
	}
	return a.getenv("HOME")
}

func (a *app) agentsEnv() reader.Env {
	return reader.Env{Home: a.home(), Getenv: a.getenv, Disk: disk.FS{}}
}

// withData runs use on the data folder. With paths it reads and shows only
// those; with none it reads the agents' usual folders and shows all it has.
func (a *app) withData(ctx context.Context, paths []string, use func(*data) error) (err error) {
	d := &data{prices: a.prices()}
	progress := &progressLine{app: a}
	d.Library, err = library.Open(ctx, library.Options{
		Dir: a.inData(""), Paths: paths, Env: a.agentsEnv(), Now: a.now,
		Prices: d.prices, OnProgress: progress.indexing, OnUpgrade: progress.upgrading, OnArrival: progress.receiving,
		Encode: func(link share.Link, snapshot *replay.Played) (share.Document, error) {
			return documentFor(ctx, link, snapshot, d.prices)
		},
		OwnerName: a.ownerName,
	})
	if progress.upgraded(err == nil); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.Close()) }()
	d.ownerURL = sync.OnceValue(func() string {
		address, _ := d.Links.Store.Setting(ctx, ownerURLSetting)
		return cmp.Or(address, "http://"+share.DefaultListen)
	})
	// The named paths that cannot be read are an error only if that is all of them.
	problems := d.Unreadable(ctx)
	if len(problems) > 0 && len(problems) == len(paths) {
		return errors.Join(problems...)
	}
	for _, problem := range problems {
		a.tell("turnfold: %v", problem)
	}
	return use(d)
}

// inStore is the body of a command that needs the data folder and no transcript.
func (a *app) inStore(do func(ctx context.Context, d *data, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		return a.withData(command.Context(), nil, func(d *data) error { return do(command.Context(), d, args) })
	}
}

// refresh reads what has changed. If nothing can be written, what is stored is still worth showing.
func (a *app) refresh(ctx context.Context, d *data) error {
	err := d.Refresh(ctx)
	if db.IsFault(err) {
		a.tell("turnfold: showing what was stored before: %v", err)
		return nil
	}
	return err
}

// complete returns the id that a SESSION argument stands for, once that session's files have been read as they are now.
func (a *app) complete(ctx context.Context, d *data, prefix string) (string, error) {
	d.Narrow(ctx, prefix)
	if err := a.refresh(ctx, d); err != nil {
		return "", err
	}
	id, err := d.Complete(ctx, prefix)
	if errors.Is(err, db.ErrNotFound) {
		return "", fmt.Errorf("there is no session or file %q; turnfold list shows the sessions", prefix)
	}
	return id, err
}

// find returns the session that a SESSION argument stands for.
func (a *app) find(ctx context.Context, d *data, prefix string) (*store.Session, error) {
	id, err := a.complete(ctx, d, prefix)
	if err != nil {
		return nil, err
	}
	session, err := d.Find(ctx, id)
	if errors.Is(err, db.ErrNotFound) {
		return nil, fmt.Errorf("the session %s cannot be read; turnfold index says why", id)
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
	return 0, fmt.Errorf("%s holds %s; choose one with --session, such as %s",
		file, views.Count(len(ids), "session"), strings.Join(ids[:min(len(ids), 5)], ", "))
}

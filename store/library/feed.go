package library

import (
	"context"
	"io"
	"path/filepath"
	"slices"

	"turnfold/replay/formats/reader"
	"turnfold/store/archive"
	"turnfold/store/feed/sender"
	"turnfold/store/ingest"
)

// Feed sends this machine's chats to another, until ctx or the input ends. It makes no data folder at dir,
// and takes from one that is there only the folders that were added.
func Feed(ctx context.Context, dir string, env reader.Env, version string, in io.Reader, out io.Writer) error {
	roots := func() []string { return ingest.Resolve(slices.Concat(usualFolders(env), foldersAddedIn(ctx, dir))) }
	return (&sender.Sender{Roots: roots, Skip: dir, Env: env, Version: version, WriteNew: writeNew}).Serve(ctx, in, out)
}

// foldersAddedIn gives none for an archive that cannot be read, which is no reason to hold back the usual ones.
func foldersAddedIn(ctx context.Context, dir string) []string {
	path := filepath.Join(dir, archiveFile)
	if !isTaken(path) {
		return nil
	}
	kept, err := archive.Open(ctx, path)
	if err != nil {
		return nil
	}
	defer func() { _ = kept.Close() }()
	added, _ := kept.SettingNames(ctx, folderSetting)
	return added
}

package ingest

import (
	"context"
	"path/filepath"
	"slices"

	"turnfold/store"
	"turnfold/store/disk"
)

// knownProjects gives none if the cache cannot be read, which all else that uses it then reports.
func (ix *Indexer) knownProjects(ctx context.Context) []string {
	if ix.InProjects == nil {
		return nil
	}
	projects, _ := store.Get(ctx, ix.Cache, func(t *store.Tx) ([]string, error) { return t.ProjectFolders("") })
	return LocalFolders(projects)
}

// LocalFolders keeps those of the folders that are safe to look at, as this system writes them.
func LocalFolders(slashed []string) (folders []string) {
	for _, folder := range slashed {
		if folder = filepath.FromSlash(folder); disk.IsLocal(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (ix *Indexer) lookInProjects(projects []string) {
	ix.projects, ix.projectFiles = projects, nil
	if ix.InProjects != nil {
		for _, path := range ix.InProjects(projects) {
			ix.projectFiles = append(ix.projectFiles, Real(path))
		}
	}
}

// foundInNewProjects says whether what has been read since the last scan has led to more transcripts.
func (ix *Indexer) foundInNewProjects(ctx context.Context) bool {
	projects, before := ix.knownProjects(ctx), ix.projectFiles
	if slices.Equal(projects, ix.projects) {
		return false
	}
	ix.lookInProjects(projects)
	return !slices.Equal(before, ix.projectFiles)
}

func (ix *Indexer) watched() []string { return slices.Concat(ix.Roots, ix.projectFiles) }

// nameProjects tells the machine which projects its sessions have worked in, and says whether that was news to it.
func (r *receiver) nameProjects(ctx context.Context) (bool, error) {
	if !r.arrival.Listed {
		return false, nil
	}
	projects, err := store.Get(ctx, r.main.Cache, func(t *store.Tx) ([]string, error) { return t.ProjectFolders(r.conn.Machine) })
	if err != nil || slices.Equal(projects, r.projects) {
		return false, err
	}
	r.projects = projects
	return true, r.conn.LookIn(projects)
}

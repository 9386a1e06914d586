//go:build linux

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"turnfold/replay/formats/sample"
)

var versionLink = regexp.MustCompile(`href="(/sessions/[^"]+~v\d+)`)

// upkeep times what is done seldom, but to a whole session or the whole store.
func (b *bench) upkeep() {
	b.run("upkeep-data", "index", b.archive)
	for _, file := range must(filepath.Glob(filepath.Join(b.work, "upkeep-data", "cache.db*"))) {
		check(os.Remove(file))
	}
	took, peak := b.run("upkeep-data", "index", b.archive)
	row("The cache, made again from the archive", "%s, peak %d MB", ratio(took, b.j, "J"), peak)
	check(os.RemoveAll(filepath.Join(b.work, "upkeep-data")))
	b.versions()
	if b.release != "" {
		b.upgrade()
	}
}

// versions restores the giant, and then cuts its file in half so that the whole is an earlier version.
func (b *bench) versions() {
	original, id := b.giantSession()
	content, dir := must(os.ReadFile(original)), filepath.Join(b.work, "rewritten")
	file := filepath.Join(dir, filepath.Base(original))
	check(os.MkdirAll(dir, 0o700))
	check(os.WriteFile(file, content, 0o600))
	// A version is listed only if it holds something of its own, and the giant may repeat itself.
	check(sample.NewChat(id, time.Now()).User("Only the earlier version has this.").Flush(dir))
	b.run("rewritten-data", "index", dir)
	took, peak := b.run("rewritten-data", "restore", id, "--to", filepath.Join(b.work, "restored"))
	row("The giant, restored", "%s, peak %d MB", round(took), peak)

	check(os.WriteFile(file, content[:bytes.LastIndexByte(content[:len(content)/2], '\n')+1], 0o600))
	took, peak = b.run("rewritten-data", "index", dir)
	row("The giant cut in half, indexed", "%s, peak %d MB", ratio(took, b.giantJ, "J"), peak)
	s := b.serve("rewritten-data", dir)
	defer s.stop()
	s.awaitIdle()
	page, _ := s.get("/sessions/"+id, false)
	earlier := firstLink(versionLink, page)
	first, next := s.time(earlier), s.time(earlier+"?end=1")
	row("Its earlier version's page: first; another", "%s; %s, peak %d MB", round(first), round(next), peakMegabytes(s.command.Process))
}

func (b *bench) upgrade() {
	release := *b
	release.binary = b.release
	release.run("upgraded-data", "index", b.archive)
	took, peak := b.run("upgraded-data", "index", b.archive)
	row("An upgrade from the release, until fully searchable", "%s, peak %d MB", ratio(took, b.j, "J"), peak)
}

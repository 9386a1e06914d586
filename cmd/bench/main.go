//go:build linux

// Bench builds turnfold and measures what its users wait on. See docs/performance.md.
package main

import (
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// bench is one run. Any failure ends it, since later rows would mislead.
type bench struct {
	work, binary string
	// release is an earlier turnfold, whose data folder is upgraded.
	release string
	// archive is a folder of transcripts, and giant a folder that holds a copy of one large session.
	archive, giant string
	baselinePage   string
	common, rare   string
	file           string
	// env is added to the environment of every command.
	env []string
	// j and giantJ are how long jq takes to parse the archive and the giant.
	j, giantJ time.Duration
}

func main() {
	b := &bench{}
	flag.StringVar(&b.archive, "archive", "", "measure on this `folder` of transcripts, which is only read (default: a generated one)")
	giant := flag.String("giant", "", "use this Claude Code `file` as the giant session (default: a generated one)")
	megabytes := flag.Int("mb", 300, "size of the generated archive")
	readers := flag.String("readers", "", "time each reader on the files in this `folder` (default: the archive)")
	only := flag.String("only", "index,start,pages,browser,features,exports,mcp,upkeep,shapes,large,team,feed,readers",
		"the groups of rows to measure")
	flag.StringVar(&b.baselinePage, "baseline", "", "static HTML `file` whose first paint is S (default: an export of a short session)")
	flag.StringVar(&b.common, "common", "test", "a common `word` to search for")
	flag.StringVar(&b.file, "file", "README.md", "the `name` of a file that many sessions edit")
	flag.StringVar(&b.rare, "rare", "waveform", "a rare `word` to search for")
	flag.StringVar(&b.binary, "binary", "", "measure this turnfold `program` (default: a fresh build)")
	flag.StringVar(&b.release, "release", "", "also time an upgrade from the data that this earlier turnfold `program` stores")
	flag.Parse()

	b.work = must(os.MkdirTemp("", "turnfold-bench"))
	defer os.RemoveAll(b.work)
	b.giant = filepath.Join(b.work, "giant")
	if b.binary == "" {
		b.build()
	}
	if b.archive == "" {
		b.archive = filepath.Join(b.work, "archive")
		generateArchive(b.archive, *megabytes<<20)
	}
	if *giant == "" {
		generateSession(b.giant, "giant", 100<<20)
	} else {
		check(os.MkdirAll(b.giant, 0o700))
		check(exec.Command("cp", *giant, b.giant).Run())
	}
	if *readers == "" {
		*readers = b.archive
	}
	b.j, b.giantJ = jqTime(b.archive), jqTime(b.giant)
	row("J: jq on the archive; on the giant", "%s for %d MB; %s for %d MB",
		round(b.j), size(b.archive)/1e6, round(b.giantJ), size(b.giant)/1e6)
	for _, group := range []struct {
		name    string
		measure func()
	}{
		{"index", b.indexing},
		{"start", b.coldStart},
		{"pages", b.pages},
		{"browser", b.inBrowser},
		{"features", b.features},
		{"exports", b.exports},
		{"mcp", b.agentTools},
		{"upkeep", b.upkeep},
		{"shapes", b.shapes},
		{"large", b.largeTexts},
		{"team", b.team},
		{"feed", b.feed},
		{"readers", func() { timeReaders(*readers) }},
	} {
		if slices.Contains(strings.Split(*only, ","), group.name) {
			group.measure()
		}
	}
}

func (b *bench) build() {
	b.binary = filepath.Join(b.work, "turnfold")
	build := exec.Command("go", "build", "-o", b.binary, "turnfold/cmd/turnfold")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(build.Run())
}

func row(name, format string, values ...any) {
	fmt.Printf("%-62s %s\n", name, fmt.Sprintf(format, values...))
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func timed(do func()) time.Duration {
	start := time.Now()
	do()
	return time.Since(start)
}

func round(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}

func ratio(d, baseline time.Duration, unit string) string {
	return fmt.Sprintf("%s = %.3g %s", round(d), d.Seconds()/baseline.Seconds(), unit)
}

func percentile(times []time.Duration, p int) time.Duration {
	return slices.Sorted(slices.Values(times))[(len(times)-1)*p/100]
}

func median(runs int, measure func() time.Duration) time.Duration {
	times := make([]time.Duration, runs)
	for i := range times {
		times[i] = measure()
	}
	return percentile(times, 50)
}

func eachFile(dir string, visit func(path string, size int64)) {
	check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			visit(path, must(entry.Info()).Size())
		}
		return err
	}))
}

func size(dir string) (total int64) {
	eachFile(dir, func(_ string, size int64) { total += size })
	return total
}

func jqTime(dir string) time.Duration {
	must(exec.LookPath("jq"))
	// The first pass fills the page cache. jq stops at a damaged line, which its error then shows.
	shell := func(pipeline string) {
		command := exec.Command("sh", "-c", `find "$0" -name '*.jsonl' -exec cat {} + | `+pipeline, dir)
		command.Stderr = os.Stderr
		check(command.Run())
	}
	shell("cat >/dev/null")
	return timed(func() { shell("jq empty") })
}

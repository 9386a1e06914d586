// Package static holds the styles, the scripts and the libraries. Each has a URL that
// changes with its content, so browsers can keep it for good.
package static

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

//go:embed css js htmx/htmx.min.js icon.svg
var files embed.FS

// Asset is one file as it is served.
type Asset struct {
	URL, MediaType, Text string
	// Policy is the Content-Security-Policy of an asset that is a page.
	Policy string
}

const javaScript = "text/javascript; charset=utf-8"

// The assets. Styles and Script are each joined from the files of a folder.
var (
	Styles = newAsset("app", ".css", "text/css; charset=utf-8", joinStyles())
	Script = newAsset("app", ".js", javaScript, joinModules(func(name string) string { return read("js/" + name) }, "main.js"))
	HTMX   = newAsset("htmx", ".js", javaScript, read("htmx/htmx.min.js"))
	Icon   = newAsset("icon", ".svg", "image/svg+xml", read("icon.svg"))

	All = []Asset{Styles, Script, HTMX, Icon}
)

func newAsset(name, extension, mediaType, text string) Asset {
	sum := sha256.Sum256([]byte(text))
	return Asset{URL: fmt.Sprintf("/static/%s.%x%s", name, sum[:5], extension), MediaType: mediaType, Text: text}
}

func joinStyles() string {
	var joined strings.Builder
	for _, file := range glob("css/*.css") {
		joined.WriteString(read(file))
	}
	return joined.String()
}

// Listing and reading what is embedded cannot fail.

func glob(pattern string) []string {
	paths, _ := fs.Glob(files, pattern)
	return paths
}

func read(file string) string {
	data, _ := files.ReadFile(file)
	return string(data)
}

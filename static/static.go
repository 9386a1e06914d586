// Package static holds the styles, the script and the libraries. Each has a URL that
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

// The assets. Styles and Script are each joined from the files of a folder.
var (
	Styles = join("app", ".css", "text/css; charset=utf-8", "css/*.css", "%s")
	Script = join("app", ".js", "text/javascript; charset=utf-8", "js/*.js", "\"use strict\";\n(() => {\n%s})();\n")
	HTMX   = join("htmx", ".js", "text/javascript; charset=utf-8", "htmx/htmx.min.js", "%s")
	Icon   = join("icon", ".svg", "image/svg+xml", "icon.svg", "%s")

	All = []Asset{Styles, Script, HTMX, Icon}
)

func join(name, extension, mediaType, pattern, wrapper string) Asset {
	// Reading what is embedded cannot fail.
	paths, _ := fs.Glob(files, pattern)
	var joined strings.Builder
	for _, path := range paths {
		data, _ := files.ReadFile(path)
		joined.Write(data)
	}
	text := fmt.Sprintf(wrapper, joined.String())
	sum := sha256.Sum256([]byte(text))
	return Asset{URL: fmt.Sprintf("/static/%s.%x%s", name, sum[:5], extension), MediaType: mediaType, Text: text}
}

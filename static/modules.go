package static

import (
	"fmt"
	"regexp"
	"strings"
)

// The two forms of import and the three of export that the modules may use. Any other is a syntax error once they are joined.
var (
	importLine = regexp.MustCompile(`^import (?:(\{[\w, ]+\}) from )?"\./([\w-]+\.js)";`)
	exportLine = regexp.MustCompile(`^export (?:const|function|async function) (\w+)`)
)

// joinModules makes one module of the one named and all that it imports, since forty requests hold up the first paint.
// Each keeps its own scope, and they run in the order that a browser would run them in.
func joinModules(read func(name string) string, main string) string {
	var joined strings.Builder
	joined.WriteString("const modules = {};\n")
	seen := map[string]bool{}
	var add func(name string)
	add = func(name string) {
		if seen[name] {
			return
		}
		seen[name] = true
		var code strings.Builder
		var exports []string
		for line := range strings.Lines(read(name)) {
			if imported := importLine.FindStringSubmatch(line); imported != nil {
				add(imported[2])
				if imported[1] != "" {
					fmt.Fprintf(&code, "const %s = modules[%q];\n", imported[1], imported[2])
				}
				continue
			}
			if exported := exportLine.FindStringSubmatch(line); exported != nil {
				exports, line = append(exports, exported[1]), strings.TrimPrefix(line, "export ")
			}
			code.WriteString(line)
		}
		fmt.Fprintf(&joined, "\nmodules[%q] = (() => {\n%s\nreturn { %s };\n})();\n", name, &code, strings.Join(exports, ", "))
	}
	add(main)
	return joined.String()
}

package codex

import (
	"regexp"
	"strings"
)

// marker matches what the model writes for Codex's interface to draw, and code, which may quote that.
var marker = regexp.MustCompile("(?s:```.*?```)|`[^`\n]*`" +
	`| ?\x{E200}[^\x{E200}\x{E201}]*\x{E201}` +
	`|:codex-file-citation\{[^{}\n]*?path="([^"\n]*)"[^{}\n]*\}|【F:([^【】†\n]*)†[^【】\n]*】` +
	`|(?m:^::git-[a-z-]+\{.*\}$\n?)`)

// withoutMarkers turns a file's citation into its path. It drops the app's git buttons, and web citations, whose sources no rollout holds.
func withoutMarkers(text string) string {
	if !strings.Contains(text, "\uE200") && !strings.Contains(text, "【F:") &&
		!strings.Contains(text, ":codex-file-citation{") && !strings.Contains(text, "::git-") {
		return text
	}
	return strings.TrimSpace(marker.ReplaceAllStringFunc(text, func(match string) string {
		if strings.HasPrefix(match, "`") {
			return match
		}
		if paths := marker.FindStringSubmatch(match); paths[1]+paths[2] != "" {
			return "(`" + paths[1] + paths[2] + "`)"
		}
		return ""
	}))
}

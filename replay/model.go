package replay

import (
	"regexp"
	"strings"
)

var (
	// Gateways and clouds put a route before a model's name: openai/gpt-5, us.anthropic.claude-x.
	modelRoute = regexp.MustCompile(
		`^(.*/)?(([a-z-]+\.)*(amazon|anthropic|google|meta|minimax|mistral|moonshot(ai)?|nvidia|openai|qwen|writer|xai|zai)\.)?`)
	// They put settings and revisions after it: claude-x[1m], claude-x-v1:0, claude-x-v2@20241022, claude-x:thinking.
	modelSettings = regexp.MustCompile(`\[.*\]$|:(thinking|beta|nitro|floor|online|exacto|extended)$|@(default|latest)$`)
	modelRevision = regexp.MustCompile(`^(claude.*)-v\d+(@\d{8})?$|^(.*)-v?\d+:\d+(:\d+k)?$`)
	modelDate     = regexp.MustCompile(`-20\d\d-?\d\d-?\d\d$`)
)

// DatedModelName is the maker's name for a model that a gateway or a cloud has renamed.
func DatedModelName(model string) string {
	name := modelSettings.ReplaceAllString(strings.ToLower(strings.TrimSpace(model)), "")
	name = modelRevision.ReplaceAllString(modelRoute.ReplaceAllString(name, ""), "$1$2$3")
	if strings.HasPrefix(name, "claude") {
		name = strings.ReplaceAll(name, ".", "-")
	}
	return strings.ReplaceAll(name, "@", "-")
}

// ModelName is the one name of a model, whichever route and date a file gives it.
func ModelName(model string) string { return modelDate.ReplaceAllString(DatedModelName(model), "") }

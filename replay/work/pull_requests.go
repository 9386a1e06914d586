package work

import (
	"regexp"
	"slices"
	"strings"
)

// pullRequestTool stands for the command of a tool, such as an MCP server's, that opens a pull request itself.
const pullRequestTool = unknown

// forges gives the subcommand by which each program opens a pull request.
var forges = map[string][]string{"gh": {"pr", "create"}, "glab": {"mr", "create"}, "tea": {"pr", "create"}, "hub": {"pull-request"}}

var pullRequestURL = regexp.MustCompile(`https?://[\w.:-]+/[\w./~-]+/(?:pull|pulls|merge_requests|pull-requests)/\d+`)

func opensPullRequest(tool string) bool {
	if !strings.HasSuffix(tool, "equest") {
		return false
	}
	name := strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(tool))
	return strings.HasSuffix(name, "createpullrequest") || strings.HasSuffix(name, "createmergerequest")
}

func toolPullRequest(result Return) []Deed {
	for _, url := range pullRequestURL.FindAllString(result.Output, -1) {
		if result.Exit.Known && result.Exit.Code == 0 && !strings.Contains(url, "/repos/") {
			return []Deed{{Kind: PullRequest, Ref: url}}
		}
	}
	return nil
}

func pullRequests(s *script, result Return) (opened []Deed) {
	var urls []string
	for _, c := range s.commands {
		verb, isForge := forges[c.program]
		if !isForge {
			continue
		}
		// A repository may be named before the subcommand.
		words := slices.DeleteFunc(operands(c.args), func(word string) bool { return strings.Contains(word, "/") })
		if len(words) < len(verb) || !slices.Equal(words[:len(verb)], verb) || c.has("--dry-run", "--help") {
			continue
		}
		if opened == nil {
			urls = openedURLs(result.Output)
		}
		for len(urls) > 0 {
			opened, urls = append(opened, Deed{Kind: PullRequest, Name: c.option('t', "--title"), Ref: urls[0]}), urls[1:]
			if !c.looped {
				break
			}
		}
	}
	return opened
}

// openedURLs lists the addresses that stand on a line of their own or, failing that, end one.
func openedURLs(output string) []string {
	var alone, ending []string
	previous := ""
	for line := range lines(output) {
		url := line[strings.LastIndexAny(line, " \t")+1:]
		refused := strings.Contains(previous+line, "already exists")
		switch previous = line; {
		case strings.HasPrefix(line, "remote:") || !strings.HasPrefix(url, "http") || pullRequestURL.FindString(url) != url:
		case refused:
			return alone
		case url == line:
			alone = append(alone, url)
		default:
			ending = append(ending, url)
		}
	}
	if len(alone) > 0 {
		return alone
	}
	return ending
}

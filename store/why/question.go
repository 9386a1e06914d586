package why

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// Question is one of a file, a commit and a pull request.
type Question struct {
	// Path is as typed. Line counts from 1, and is 0 for the whole file.
	Path string
	Line int
	// Commit is a hash or its start, or a revision such as HEAD~2.
	Commit string
	// PullRequest is an address with no scheme, or only "/" and the number.
	PullRequest string
}

var (
	hash       = regexp.MustCompile(`^[0-9a-f]{4,64}$`)
	revision   = regexp.MustCompile(`^HEAD([~^]\d*)*$`)
	commitURL  = regexp.MustCompile(`^https?://.+/commits?/([0-9a-f]{4,64})\b`)
	requestURL = regexp.MustCompile(
		`^(?:https?://(?:www\.)?([^/]+)|(\w[\w-]*\.[\w.-]+))(/.+?/(?:pull|pulls|merge_requests|pull-requests)/\d+)(?:$|[/?#])`)
	requestName = regexp.MustCompile(`^[#!](\d+)$`)
	fileURL     = regexp.MustCompile(`^https?://.+?/blob/[^/]+/([^?#]+)[^#]*(#L\d+)?`)
	// Compilers and editors add a column or a range.
	lineSuffix = regexp.MustCompile(`^(.+?)(?::|#L)(\d{1,9})(?:[:-]L?\d+)?:?$`)
)

// Parse reads what the user typed. Whatever is no commit and no pull request is a file.
func Parse(text string) Question {
	text = strings.TrimSpace(text)
	if found := fileURL.FindStringSubmatch(text); found != nil {
		if path, err := url.PathUnescape(found[1]); err == nil {
			return parseFile(path + found[2])
		}
	}
	lower := strings.ToLower(text)
	if found := commitURL.FindStringSubmatch(lower); found != nil {
		return Question{Commit: found[1]}
	}
	if found := requestURL.FindStringSubmatch(lower); found != nil {
		return Question{PullRequest: strings.Join(found[1:], "")}
	}
	if found := requestName.FindStringSubmatch(text); found != nil {
		return Question{PullRequest: "/" + found[1]}
	}
	if hash.MatchString(lower) {
		return Question{Commit: lower}
	}
	if revision.MatchString(text) {
		return Question{Commit: text}
	}
	return parseFile(text)
}

func parseFile(text string) Question {
	if found := lineSuffix.FindStringSubmatch(text); found != nil {
		line, _ := strconv.Atoi(found[2]) // it is a few digits
		return Question{Path: found[1], Line: max(line, 1)}
	}
	return Question{Path: text}
}

func (q Question) nothingFound() string {
	switch {
	case q.PullRequest != "":
		return "No session on record opened that pull request."
	case q.Commit != "":
		return "No session on record made that commit."
	}
	return "No session on record edited that file. Changes that shell commands made are not seen."
}

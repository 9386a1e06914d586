package handlers

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"turnfold/replay/excerpt"
	"turnfold/store/share"
	"turnfold/views"
)

// usualChoices are those that a form starts with.
func (s *Server) usualChoices(ctx context.Context, format string) (views.ShareChoices, error) {
	choices := views.ShareChoices{Content: string(excerpt.Work), Expires: share.DefaultLifetime}
	if format == "html" || format == "md" {
		choices.Format = format
		return choices, nil
	}
	defaults, err := s.Library.Links.Defaults(ctx)
	choices.From, choices.Expires = defaults.From, defaults.To.UsualLifetime()
	setDestination(&choices, defaults.To)
	return choices, err
}

// choicesOf are those that a link was made with.
func choicesOf(request share.Request) views.ShareChoices {
	choices := views.ShareChoices{
		Content: string(request.Content), Turns: request.Turns.String(), Expires: share.DefaultLifetime, Follow: request.Follow,
		Hide: strings.Join(request.Hide, "\n"), Show: strings.Join(request.Show, " "), Doubtful: request.KeepDoubtful,
		Outputs: request.Outputs, From: request.From, Note: request.Note, Public: request.Public, Password: request.WithPassword,
	}
	setDestination(&choices, request.To)
	return choices
}

func setDestination(choices *views.ShareChoices, to share.Destination) {
	switch choices.To = to.Kind(); choices.To {
	case share.KindBucket:
		choices.Bucket = string(to)
	case share.KindTeam:
		choices.Server = string(to)
	}
}

func readChoices(c echo.Context, form *views.ShareForm) {
	field := func(name string) string {
		return strings.TrimSpace(strings.ReplaceAll(c.FormValue(name), "\r\n", "\n"))
	}
	lists := c.Request().PostForm
	form.Content, form.Turns, form.Doubtful = field("content"), field("turns"), field("doubtful") != ""
	form.Hide = strings.Join(share.Words(slices.Concat(lists["hide"], lists["also"])...), "\n")
	form.Show = strings.Join(slices.Sorted(slices.Values(lists["show"])), " ")
	form.Outputs = strings.Join(lists["output"], "\n")
	if form.Format != "" {
		return
	}
	form.From, form.Note, form.Follow, form.Remember = field("from"), field("note"), field("follow") != "", field("remember") != ""
	if form.Update != "" {
		return
	}
	form.Public, form.Password = field("public") != "", field("password") != ""
	// A request that names no destination has none but this machine.
	form.To, form.Bucket, form.Server = cmp.Or(field("to"), share.KindHere), field("bucket"), field("server")
	if form.Expires = cmp.Or(field("expires"), form.Expires); !form.OffersLifetime(form.Expires) {
		form.Expires = share.BucketLifetime
	}
	form.Follow = form.Follow && form.CanFollow()
}

func destinationFrom(choices views.ShareChoices) (share.Destination, error) {
	switch choices.To {
	case share.KindGist:
		return share.Gist, nil
	case share.KindBucket:
		if choices.Bucket == "" {
			return share.Here, errors.New("name the bucket, as s3://BUCKET/PREFIX")
		}
		return share.ParseDestination("s3://" + strings.TrimPrefix(choices.Bucket, "s3://"))
	case share.KindTeam:
		if choices.Server == "" {
			return share.Here, errors.New("give the team server's address")
		}
		address, err := share.ParseAddress(choices.Server)
		return share.Destination(address), err
	}
	return share.Here, nil
}

func requestFrom(choices views.ShareChoices) (share.Request, error) {
	request := share.Request{Follow: choices.Follow, Public: choices.Public, WithPassword: choices.Password}
	request.Hide, request.Show, request.KeepDoubtful = share.Words(choices.Hide), strings.Fields(choices.Show), choices.Doubtful
	request.Outputs, request.From, request.Note = choices.Outputs, choices.From, choices.Note
	var problems [4]error
	request.To, problems[0] = destinationFrom(choices)
	request.Content, problems[1] = excerpt.ParseContent(choices.Content)
	request.Turns, problems[2] = excerpt.ParseRange(choices.Turns)
	request.Lifetime, problems[3] = share.ParseLifetime(choices.Expires)
	return request, cmp.Or(problems[:]...)
}

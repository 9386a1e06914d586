package vscode

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// The values of a request's modelState.
const (
	running   = "0"
	complete  = "1"
	cancelled = "2"
	failed    = "3"
	waiting   = "4"
)

type session struct {
	reader.Chat
	model string
	// placed says that a reply has named the open folder.
	placed bool
}

// request reads one turn. The next one, if there is one, may hold the button that answered it.
func (s *session) request(request, next reader.Object) {
	result := request.Raw("result").Fields()
	metadata := result.Raw("metadata").Fields()
	s.At = reader.Time(request.Get("timestamp"))
	s.open(request)
	s.useModel(request.Text("modelId"), metadata.Text("resolvedModel"))

	state := stateOf(request, result)
	r := newResponse(s, request.Text("requestId"), metadata, state, next)
	r.read(request.Raw("response").Items())
	s.Out.Expect("response", request.Has("response") || state == running)

	elapsed := result.Get("timings").Get("totalElapsed").Int()
	s.At = max(cmp.Or(reader.Time(request.Get("modelState").Get("completedAt")), s.At+elapsed), s.At)
	s.spend(request, result.Get("usage"), metadata)
	switch {
	case state == cancelled:
		s.End(replay.Stopped)
	case state == failed:
		s.Fail(result.Get("errorDetails").Get("message").Str)
	case state == complete && !r.asks && request.Has("response"):
		s.End(replay.Clean)
	case state != complete && next == nil:
		// Nothing in a running request has a time of its own.
		s.Out.Touch(s.Head, s.Out.Modified)
	}
}

// stateOf also serves the older files that have no modelState.
func stateOf(request, result reader.Object) string {
	failure := result.Get("errorDetails")
	switch state := request.Get("modelState").Get("value").Raw; {
	case request.Get("isCanceled").Bool(), failure.Get("code").Str == "canceled", state == cancelled:
		return cancelled
	case failure.Get("message").Str != "":
		return failed
	case state != "":
		return state
	case result == nil:
		return running
	}
	return complete
}

func (s *session) open(request reader.Object) {
	message := request.Get("message")
	typed := cmp.Or(message.Str, message.Get("text").Str)
	if typed == "" {
		typed = reader.Joined(message.Get("parts.#.text"), "")
	}
	s.Out.Expect("text", typed != "" || message.Type == gjson.String || message.Get("text").Exists())
	event := replay.Event{
		Kind: replay.Prompt, Text: cmp.Or(request.Text("confirmation"), typed),
		Images: images(request.Raw("variableData").Fields().Raw("variables")), Advertised: request.Get("slashCommand").IsObject(),
	}
	if request.Get("isSystemInitiated").Bool() {
		event = reader.Task("Notification", request.Text("systemInitiatedLabel"), event.Text)
	}
	event.ID = strings.TrimPrefix(request.Text("requestId"), "request_")
	s.Emit(event)
}

// images reads the attached pictures, which are in base64 or else an object with a member for each byte.
func images(variables reader.Raw) (found []replay.Image) {
	for _, variable := range variables.Items() {
		fields := variable.Fields()
		if fields.Text("kind") != "image" {
			continue
		}
		value := fields.Get("value")
		if !reader.Member(value, "0").Exists() {
			found = reader.AppendImage(found, reader.Member(value, "$base64").Str)
			continue
		}
		var data []byte
		for _, number := range reader.Members(value.Raw) {
			data = append(data, byte(number.Parse().Int()))
		}
		found = append(found, replay.Image{Data: data})
	}
	return found
}

func (s *session) useModel(chosen, resolved string) {
	model := chosen[strings.LastIndexByte(chosen, '/')+1:]
	if model == "auto" || model == "" {
		model = resolved
	}
	if model != s.model {
		s.model = model
		s.About(replay.Facts{Model: model})
	}
}

// spend counts what the file has, which is the prompt of the turn's last call to the model alone.
func (s *session) spend(request reader.Object, usage gjson.Result, metadata reader.Object) {
	tokens := replay.Tokens{
		Input:  cmp.Or(usage.Get("promptTokens").Int(), metadata.Get("promptTokens").Int(), request.Get("promptTokens").Int()),
		Output: cmp.Or(request.Get("completionTokens").Int(), usage.Get("completionTokens").Int(), metadata.Get("outputTokens").Int()),
	}
	s.Spend(request.Text("requestId"), replay.Usage{Model: s.model, Tokens: tokens})
}

package copilot_test

import (
	"fmt"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

func TestEachRequestCountsOnce(t *testing.T) {
	record := event("session.usage_record", `"usage":{"model":"m","inputTokens":100,"cacheReadTokens":20,"outputTokens":5}`)
	shutdown := func(requests int) string {
		const metrics = `"modelMetrics":{"m":{"usage":{"inputTokens":%d,"cacheReadTokens":%d,"outputTokens":%d}}}`
		return event("session.shutdown", fmt.Sprintf(metrics, 100*requests, 20*requests, 5*requests))
	}
	for name, c := range map[string]struct {
		events   []string
		requests int64
	}{
		"before the exit":            {[]string{record, record}, 2},
		"after it":                   {[]string{record, record, shutdown(2)}, 2},
		"one that only the exit has": {[]string{record, shutdown(2)}, 2},
		"resumed":                    {[]string{record, shutdown(1), record, shutdown(2), record}, 3},
		"resumed from zero":          {[]string{record, record, shutdown(2), record, shutdown(1)}, 3},
	} {
		t.Run(name, func(t *testing.T) {
			session := read(t, append([]string{user("Go", "")}, c.events...)...)
			tokens := replay.Tokens{Input: 80 * c.requests, CacheRead: 20 * c.requests, Output: 5 * c.requests}
			equal(t, formattest.Spent(session), []replay.Usage{{Model: "m", Tokens: tokens}})
		})
	}
}

func TestOnlyNewTypesAndVersionsAreReported(t *testing.T) {
	session := read(t, user("Go", ""), event("model.response", ""), event("human_response.recorded", ""), event("assistant.song", ""),
		event("session.resume", `"version":2`))
	equal(t, session.UnknownTypes, []string{"assistant.song", "version 2"})
}

func TestAnExitEndsTheWork(t *testing.T) {
	exited := []string{user("Go", ""), callEnd, event("session.shutdown", "")}
	equal(t, read(t, exited...).Activity, replay.Gone)
	equal(t, read(t, append(exited, event("session.resume", ""))...).Activity, "")
}

func TestSpilledOutput(t *testing.T) {
	for name, want := range map[string]bool{"1-copilot-tool-output-a1.txt": true, "id_rsa": false} {
		preview := "Output too large to read at once (1 KB). Saved to: " +
			formattest.Write(t, name, "whole") + "\nPreview\n<exited with exit code 2>"
		result := formattest.Calls(read(t, user("Go", ""), request("bash", `{}`), complete("bash", preview, "")))[0]
		equal(t, []any{result.Text == "whole\n", result.Outcome.ExitCode}, []any{want, 2})
	}
}

func TestAFormsChoicesAreOptions(t *testing.T) {
	session := read(t, user("Go", ""), request("ask_user", `{"message":"Which?","requestedSchema":{"properties":{"a":{"enum":["Red","Blue"]}}}}`))
	equal(t, formattest.Calls(session)[0].Tool.Questions,
		[]replay.Question{{Text: "Which?", Options: []replay.Option{{Label: "Red"}, {Label: "Blue"}}}})
}

// Package claudeai reads the data export of claude.ai.
package claudeai

import (
	"cmp"
	"io"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const agent = "claude-ai"

// Format reads conversations.json, and the lone conversation that browser extensions save.
var Format = reader.Format{
	Name:           agent,
	ClaimsDocument: func(start string) bool { return reader.FirstItem(start).Get("chat_messages").IsArray() },
	ReadDocument: func(_ string, body io.Reader, out *reader.Out) error {
		return reader.Items(body, out, func(item gjson.Result) { readConversation(item, out) })
	},
	ChatID: func(item gjson.Result) string { return item.Get("uuid").Str },
}

type conversation struct {
	reader.Chat
	// awaited lists the calls of the current message that have no result yet.
	awaited []string
	calls   int
}

func readConversation(item gjson.Result, out *reader.Out) {
	fields := item.Map()
	id := cmp.Or(fields["uuid"].Str, fields["chat_messages"].Get("0.uuid").Str)
	if id == "" {
		out.Unknown(item.Raw)
		return
	}
	c := &conversation{Chat: reader.Chat{Head: reader.NewHead(agent, "claude.ai", id, ""), Out: out}}
	facts := &replay.Facts{Title: fields["name"].Str, TitleRank: replay.TitleGenerated, Model: fields["model"].Str}
	c.Emit(replay.Event{Kind: replay.About, Facts: facts})
	reader.Follow(nodesOf(fields["chat_messages"]), fields["current_leaf_message_uuid"].Str, c.Head, out, c.message)
	out.Close(c.Head)
}

func nodesOf(messages gjson.Result) []reader.Node {
	var nodes []reader.Node
	previous := ""
	for _, message := range messages.Array() {
		// Older exports hold one branch, and name no parents.
		node := reader.Node{ID: cmp.Or(message.Get("uuid").Str, "m"+strconv.Itoa(len(nodes))), Message: message}
		node.Parent, previous = cmp.Or(message.Get("parent_message_uuid").Str, previous), node.ID
		// A deleted chat is exported with all its text blank.
		node.Opens = message.Get("sender").Str == "human" && strings.TrimSpace(typed(message)) != ""
		nodes = append(nodes, node)
	}
	return nodes
}

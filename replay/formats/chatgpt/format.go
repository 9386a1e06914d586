// Package chatgpt reads the data export of ChatGPT.
package chatgpt

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const agent = "chatgpt"

// Format reads conversations.json, its numbered parts, and a lone conversation.
var Format = reader.Format{
	Name: agent,
	ClaimsDocument: func(start string) bool {
		first := reader.FirstItem(start)
		return first.Get("mapping").IsObject() && (first.Get("mapping.*.message").Exists() || first.Get("current_node").Exists())
	},
	ReadDocument: func(_ string, body io.Reader, out *reader.Out) error {
		return reader.Items(body, out, func(item gjson.Result) { readConversation(item, out) })
	},
	ChatID: func(item gjson.Result) string { return reader.First(item, "conversation_id", "id") },
}

type conversation struct {
	reader.Chat
	model string
	// call is the one that tool messages answer.
	call *call
}

func readConversation(item gjson.Result, out *reader.Out) {
	fields := item.Map()
	nodes := nodesOf(fields["mapping"])
	id := cmp.Or(fields["conversation_id"].Str, fields["id"].Str)
	if first := slices.IndexFunc(nodes, func(n reader.Node) bool { return n.Opens }); id == "" && first >= 0 {
		id = nodes[first].ID
	}
	if id == "" {
		out.Unknown(item.Raw)
		return
	}
	c := &conversation{Chat: reader.Chat{Head: reader.NewHead(agent, "ChatGPT", id, ""), Out: out}}
	facts := &replay.Facts{Title: fields["title"].Str, TitleRank: replay.TitleGenerated}
	c.Emit(replay.Event{Kind: replay.About, At: reader.Time(fields["create_time"]), Facts: facts})
	reader.Follow(nodes, fields["current_node"].Str, c.Head, out, c.message)
	out.Close(c.Head)
}

// nodesOf puts the messages in order of time, which some exports do not.
func nodesOf(mapping gjson.Result) []reader.Node {
	var nodes []reader.Node
	times := map[string]float64{}
	for id, entry := range mapping.ForEach {
		message := entry.Get("message")
		node := reader.Node{ID: id.Str, Parent: entry.Get("parent").Str, Message: message, Hidden: hidden(message)}
		node.Opens = !node.Hidden && message.Get("author.role").Str == "user" && strings.TrimSpace(typed(message)) != ""
		nodes, times[node.ID] = append(nodes, node), message.Get("create_time").Num
	}
	slices.SortStableFunc(nodes, func(a, b reader.Node) int { return cmp.Compare(times[a.ID], times[b.ID]) })
	return nodes
}

func hidden(message gjson.Result) bool {
	return !message.IsObject() || message.Get("author.role").Str == "system" ||
		strings.HasSuffix(message.Get("content.content_type").Str, "_editable_context") ||
		message.Get("metadata.is_visually_hidden_from_conversation").Bool()
}

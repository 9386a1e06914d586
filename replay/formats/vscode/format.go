// Package vscode reads the chats of Copilot Chat in VS Code.
package vscode

import (
	"bufio"
	"cmp"
	"io"
	"path/filepath"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const (
	agent         = "vscode-copilot"
	agentName     = "VS Code Copilot"
	newestVersion = 3
)

// Format reads a chat that is saved as one document or as a log of changes to it, and an exported one.
var Format = reader.Format{
	Name:           agent,
	ClaimsDocument: claims,
	ReadDocument:   read,
	Roots: func(env reader.Env) []string {
		return env.InEditors("workspaceStorage", "globalStorage/emptyWindowChatSessions")
	},
	Folders: []reader.Folder{
		{Name: "User/workspaceStorage", Holds: []string{"*/chatSessions/*"}},
		{Name: "User/globalStorage", Holds: []string{"emptyWindowChatSessions/*"}},
	},
}

func claims(start string) bool {
	chat := reader.Split(gjson.Parse(start))
	if chat.Raw("kind") == "0" {
		chat = chat.Raw("v").Fields()
		return chat.Has("requests") || chat.Has("creationDate")
	}
	return chat.Has("requests") && (chat.Has("responderUsername") || chat.Has("creationDate"))
}

func read(path string, body io.Reader, out *reader.Out) error {
	chat, requests, err := parse(bufio.NewReader(body), out)
	if err != nil || len(requests) == 0 {
		// Every window that is opened saves a chat, and most stay empty.
		return cmp.Or(err, reader.ErrEmpty)
	}
	head := reader.NewHead(agent, agentName, cmp.Or(chat.Text("sessionId"), reader.Stem(path)), "")
	s := &session{Chat: reader.Chat{Head: head, Out: out}}
	s.About(replay.Facts{Title: chat.Text("customTitle"), Dir: out.WorkspaceFolder(head, filepath.Dir(filepath.Dir(path)))})
	out.ExpectVersion(chat.Get("version"), newestVersion)
	for i, request := range requests {
		var next reader.Object
		if i+1 < len(requests) {
			next = requests[i+1]
		}
		s.request(request, next)
	}
	return out.Err()
}

// parse returns the chat's own members, and its requests.
func parse(body *bufio.Reader, out *reader.Out) (chat reader.Object, requests []reader.Object, err error) {
	if start, _ := body.Peek(64); gjson.GetBytes(start, "kind").Exists() {
		return replayLog(body, out)
	}
	return reader.Gather(body, out, "requests", "sessionId", "customTitle", "version")
}

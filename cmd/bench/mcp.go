//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

var listedID = regexp.MustCompile(`(?m)^(\S+) · \d{4}-`)

// agentTools times what an agent waits for. Each call first looks for changes in the whole archive.
func (b *bench) agentTools() {
	// The command takes no paths, so the archive stands in for an agent's folder.
	folder := filepath.Join(b.work, "claude")
	check(os.MkdirAll(folder, 0o700))
	check(os.Symlink(must(filepath.Abs(b.archive)), filepath.Join(folder, "projects")))
	b.env = []string{"CLAUDE_CONFIG_DIR=" + folder}
	defer func() { b.env = nil }()
	b.run("agent", "index")
	command := b.command("agent", "mcp", "--all")
	ctx := context.Background()
	client := must(sdk.NewClient(&sdk.Implementation{Name: "bench"}, nil).Connect(ctx, &sdk.CommandTransport{Command: command}, nil))
	defer client.Close()
	call := func(tool, argument, value string) (reply string) {
		result := must(client.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: map[string]any{argument: value}}))
		if reply = result.Content[0].(*sdk.TextContent).Text; result.IsError {
			check(fmt.Errorf("%s %s: %s", tool, value, reply))
		}
		return reply
	}
	measure := func(name, tool, argument, value string) {
		once := func() time.Duration { return timed(func() { call(tool, argument, value) }) }
		first := once()
		row("MCP "+name, "%s, then %s", round(first), round(median(3, once)))
	}
	measure("list", "list", "query", "")
	measure("list of the sessions that edited "+b.file, "list", "query", "file:"+b.file)
	measure("search for a common word", "search", "query", b.common)
	measure("search for a rare word", "search", "query", b.rare)
	measure("search for a sentence", "search", "query", "why does the "+b.common+" fail when the file is missing")
	measure("show", "show", "session", listedID.FindStringSubmatch(call("list", "query", ""))[1])
	measure("why "+b.file, "why", "query", b.file)
	row("MCP, peak memory", "%d MB", peakMegabytes(command.Process))
}

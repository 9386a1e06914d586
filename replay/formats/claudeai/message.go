package claudeai

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var failures = map[string]string{
	"max_tokens": reader.OutputLimit,
	"refusal":    "Claude declined to go on.",
	"error":      "The reply ended with an error.",
}

// Before there were blocks for them, thinking and artifacts were written into the text.
var (
	inlineBlock = regexp.MustCompile(`(?s)<antThinking>(.*?)</antThinking>|<antArtifact ([^>]*)>\n?(.*?)(?:</antArtifact>|$)`)
	identifier  = regexp.MustCompile(`identifier="([^"]*)"`)
)

func (c *conversation) message(node reader.Node) {
	message := node.Message
	at := reader.Time(message.Get("created_at"))
	c.Out.Expect("content", message.Get("content").Exists() || message.Get("text").Exists())
	switch message.Get("sender").Str {
	case "human":
		if node.Opens {
			c.Emit(replay.Event{Kind: replay.Prompt, ID: node.ID, At: at, Text: typed(message)})
		}
		c.keepUntyped(message)
	case "assistant":
		c.reply(message, at)
	default:
		c.Out.Unknown(message.Raw)
	}
}

// typed is the prompt with the names of its files, whose bytes no export holds.
func typed(message gjson.Result) string {
	var parts []string
	for _, block := range message.Get("content").Array() {
		if text := block.Get("text").Str; text != "" {
			parts = append(parts, text)
		}
	}
	if text := message.Get("text").Str; len(parts) == 0 && text != "" {
		parts = append(parts, text)
	}
	named := map[string]bool{}
	for _, list := range []string{"attachments", "files"} {
		for _, file := range message.Get(list).Array() {
			name := file.Get("file_name").Str
			if text := file.Get("extracted_content").Str; pasted(file) && text != "" {
				parts = append(parts, text)
			} else if name != "" && !named[name] {
				parts = append(parts, reader.Attached(name))
			}
			named[name] = true
		}
	}
	return strings.Join(parts, "\n\n")
}

// pasted says whether an attachment is long text that the user pasted into the prompt.
func pasted(file gjson.Result) bool {
	name := file.Get("file_name").Str
	return name == "" || name == "paste.txt"
}

func (c *conversation) keepUntyped(message gjson.Result) {
	for _, block := range message.Get("content").Array() {
		if !block.Get("text").Exists() {
			c.Out.Unknown(block.Raw)
		}
	}
}

func (c *conversation) reply(message gjson.Result, at int64) {
	c.awaited = nil
	// The text field repeats the blocks, with placeholders for those that are not text.
	inBlocks := false
	for _, block := range message.Get("content").Array() {
		at = cmp.Or(reader.Time(block.Get("start_timestamp")), at)
		inBlocks = c.block(block, at) || inBlocks
		at = max(at, reader.Time(block.Get("stop_timestamp")))
	}
	if !inBlocks {
		c.prose(message.Get("text").Str, at)
	}
	end := replay.Event{Kind: replay.End, At: at, Ending: replay.Clean}
	if reason := message.Get("stop_reason").Str; reason == "user_canceled" {
		end.Ending = replay.Stopped
	} else if failures[reason] != "" {
		end.Ending, end.Text = replay.Errored, failures[reason]
	}
	c.Emit(end)
}

func (c *conversation) block(block gjson.Result, at int64) (shown bool) {
	switch block.Get("type").Str {
	case "text", "voice_note":
		c.Out.Expect("text", block.Get("text").Exists())
		text := block.Get("text").Str
		c.prose(text, at)
		return text != ""
	case "thinking":
		c.Emit(replay.Event{Kind: replay.Thinking, At: at, Text: block.Get("thinking").Str})
	case "tool_use":
		c.awaited = append(c.awaited, c.call(block.Get("id").Str, at, tools.Tool(block.Get("name").Str, block.Get("input"))))
	case "tool_result":
		c.result(block, at)
	case "token_budget": // holds nothing
		return false
	default:
		c.Out.Unknown(block.Raw)
		return false
	}
	return true
}

func (c *conversation) prose(text string, at int64) {
	say := func(text string) {
		if strings.TrimSpace(text) != "" {
			c.Emit(replay.Event{Kind: replay.Message, At: at, Text: text})
		}
	}
	done := 0
	for _, match := range inlineBlock.FindAllStringSubmatchIndex(text, -1) {
		say(text[done:match[0]])
		if done = match[1]; match[2] >= 0 {
			c.Emit(replay.Event{Kind: replay.Thinking, At: at, Text: text[match[2]:match[3]]})
			continue
		}
		name := "artifact"
		if found := identifier.FindStringSubmatch(text[match[4]:match[5]]); found != nil {
			name = found[1]
		}
		diff := replay.Diff{Path: name, New: text[match[6]:match[7]], Whole: true}
		c.call("", at, &replay.Tool{Name: "artifacts", Kind: replay.ToolEdit, Target: name, Diffs: []replay.Diff{diff}, NoResult: true})
	}
	say(text[done:])
}

package reader

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Block is one part of a message's content, in the form of Anthropic's API that several agents keep.
type Block struct {
	Type, Text, ID, Name string
	IsError              bool
	Input, Content       gjson.Result
	// Data is a picture, in base64.
	Data Raw
	Raw  string
}

// Blocks splits content, which is a string or a list of blocks.
func Blocks(content gjson.Result) []Block {
	if !content.IsArray() {
		return []Block{{Type: "text", Text: content.Str}}
	}
	var blocks []Block
	for _, item := range Members(content.Raw) {
		block := Block{Type: "text", Text: item.Text(), Raw: string(item)}
		for key, value := range Members(string(item)) {
			switch key {
			case "type":
				block.Type = value.Text()
			case "text", "thinking":
				block.Text = value.Text()
			case "id", "tool_use_id":
				block.ID = value.Text()
			case "name", "tool_name", "title":
				block.Name = value.Text()
			case "is_error":
				block.IsError = value == "true"
			case "input", "arguments":
				block.Input = value.Parse()
			case "content":
				block.Content = value.Parse()
			case "source":
				block.Data = Split(value.Parse()).Raw("data")
			case "data":
				block.Data = value
			}
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// JoinText joins the blocks' text as paragraphs.
func JoinText(blocks []Block) string {
	var parts []string
	for _, block := range blocks {
		if block.Text != "" {
			parts = append(parts, block.Text)
		}
	}
	return strings.Join(parts, "\n\n")
}

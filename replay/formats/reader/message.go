package reader

import (
	"turnfold/replay"
)

// Reply reads the blocks of an agent's message, and says whether it calls a tool. Where
// messages are saved whole, one that does not is the end of its turn.
func (c *Chat) Reply(blocks []Block) (calls bool) {
	for _, block := range blocks {
		switch kind := block.Kind(); {
		case kind == replay.Call:
			calls = true
			c.Call(block.ID, block.Name, block.Input)
		case kind == replay.Result:
			c.BlockResult(block)
		case kind != "":
			c.Say(kind, block.Text)
		case block.IsImage():
			c.Emit(replay.Event{Kind: replay.Message, Images: AppendImage(nil, block.Data.Text())})
		default:
			c.Out.Unknown(block.Raw)
		}
	}
	return calls
}

// Results reads the tool results among the blocks of a user's message, and returns the other blocks.
func (c *Chat) Results(blocks []Block) (rest []Block) {
	for _, block := range blocks {
		if block.Kind() == replay.Result {
			c.BlockResult(block)
		} else {
			rest = append(rest, block)
		}
	}
	return rest
}

// BlockResult ends the call that a block names, with the block's content.
func (c *Chat) BlockResult(block Block) {
	result := replay.Event{Kind: replay.Result, ID: block.ID, Outcome: Notable(replay.Outcome{Failed: block.IsError})}
	if result.Text, result.Images = TextAndImages(Blocks(block.Content)); block.Content.IsObject() {
		result.Text = block.Content.Raw
	}
	if c.Refine != nil {
		c.Refine(&result, block)
	}
	c.Emit(result)
}

package segment

import (
	"slices"

	"turnfold/store/search/words"
)

// Builder makes one segment after another, and keeps its memory between them.
type Builder struct {
	splitter words.Splitter
	inverter inverter
	writer   dictionaryWriter
	signs    signsBuilder

	head           Head
	blocks         [][]byte
	text, document int
}

// Start begins a segment of at most MostTexts texts, which come to about so many bytes.
func (b *Builder) Start(ids []int64, bytes int) {
	b.head, b.blocks, b.splitter.Take = Head{IDs: ids}, make([][]byte, 1), b.take
	b.signs.reset(len(ids), bytes)
}

// Add adds one document of the text at some position. It is made of lines. Texts and their documents must come in order.
func (b *Builder) Add(text, document int, lines []string) {
	if len(lines) == 0 {
		return
	}
	b.text, b.document = text, text*Documents+document
	for _, line := range lines {
		b.splitter.Add(line)
	}
	b.splitter.EndDocument()
}

func (b *Builder) take(piece *words.Piece) {
	b.signs.add(piece.Pairs, b.text)
	b.signs.add(piece.Marks, b.text)
	b.addWords(piece, "", piece.Words)
	b.addWords(piece, words.Inner, piece.Ends)
}

func (b *Builder) addWords(piece *words.Piece, prefix string, tokens []words.Token) {
	for batch := range slices.Chunk(tokens, batchSize) {
		if b.inverter.isFull() {
			b.endDictionary()
		}
		b.inverter.add(uint16(b.document), piece, prefix, batch)
	}
}

func (b *Builder) endDictionary() {
	b.inverter.drain(b.writer.add)
	var d Dictionary
	d, b.blocks = b.writer.finish(b.blocks)
	b.head.Dictionaries = append(b.head.Dictionaries, d)
}

// Finish returns the segment's blocks.
func (b *Builder) Finish() (blocks [][]byte) {
	b.endDictionary()
	b.head.Signs, blocks = b.signs.finish(b.blocks)
	blocks[0] = b.head.encode()
	b.head, b.blocks = Head{}, nil
	return blocks
}

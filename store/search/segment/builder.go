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

// Start begins a segment of at most so many texts, which come to about so many bytes. There may be no more than MostTexts.
func (b *Builder) Start(texts, bytes int) {
	b.head, b.blocks, b.splitter.Take = Head{}, make([][]byte, 1), b.take
	b.signs.reset(texts, bytes)
}

// AddText begins the next text.
func (b *Builder) AddText(id int64) {
	b.text, b.head.IDs = len(b.head.IDs), append(b.head.IDs, id)
}

// AddDocument adds one of the text's documents, which must come in order.
func (b *Builder) AddDocument(document int, lines []string) {
	if len(lines) == 0 {
		return
	}
	b.document = b.text*Documents + document
	for _, line := range lines {
		b.splitter.Add(line)
	}
	b.splitter.EndDocument()
}

func (b *Builder) take(piece *words.Piece) {
	b.signs.add(piece.Signs, b.text)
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

package chunk

import (
	"bytes"
	"testing"
)

func TestTakeLaysRecordsOutAsAddDoes(t *testing.T) {
	for _, sizes := range [][]int{{3, 200}, {200, 3}, {4 * Size}, {0, 5}} {
		var added Chunk
		taken := Chunk{Records: make([]byte, 0, 16)}
		var spare []byte
		for i, size := range sizes {
			record := bytes.Repeat([]byte{'a' + byte(i)}, size)
			added.Add(record)
			spare = taken.Take(append(spare, record...))
		}
		if !bytes.Equal(added.Records, taken.Records) {
			t.Errorf("records of sizes %v differ", sizes)
		}
	}
}

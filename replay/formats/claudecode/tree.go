package claudecode

import (
	"encoding/base64"
	"encoding/binary"
	"errors"

	"turnfold/replay"
)

// node is a record's place in the tree: the opener that it descends from, and
// whether an opener already hangs off it.
type node uint32

const (
	continued node = 1 << iota
	// reusable marks a caveat that went back past nothing. Old versions hang every later command off it.
	reusable
)

func nodeUnder(opener int) node { return node(opener) << 2 }

func (n node) opener() int { return int(n >> 2) }

// treeWindow is how far back a record can name its parent or be repeated. It
// keeps the memory that a session takes from growing with its size.
const treeWindow = 100_000

// tree holds the nodes of the last one to two windows of records.
type tree struct{ Recent, Older nodes }

func (t *tree) find(uuid string) (node, bool) {
	key := replay.KeyOf(uuid)
	if n, found := t.Recent[key]; found {
		return n, true
	}
	n, found := t.Older[key]
	return n, found
}

func (t *tree) put(uuid string, n node) {
	if len(t.Recent) >= treeWindow {
		t.Recent, t.Older = nodes{}, t.Recent
	}
	t.Recent[replay.KeyOf(uuid)] = n
}

// nodes maps hashed uuids to nodes. It is saved after every read, so it packs itself.
type nodes map[uint64]node

func (n nodes) MarshalText() ([]byte, error) {
	packed := make([]byte, 0, 10*len(n))
	for key, value := range n {
		packed = binary.AppendUvarint(binary.LittleEndian.AppendUint64(packed, key), uint64(value))
	}
	return base64.StdEncoding.AppendEncode(nil, packed), nil
}

func (n *nodes) UnmarshalText(text []byte) error {
	packed, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return err
	}
	*n = make(nodes, len(packed)/9)
	for len(packed) > 8 {
		value, size := binary.Uvarint(packed[8:])
		if size <= 0 {
			return errors.New("damaged tree")
		}
		(*n)[binary.LittleEndian.Uint64(packed)] = node(value)
		packed = packed[8+size:]
	}
	return nil
}

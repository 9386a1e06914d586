package archive

const (
	// pieceSize trades compression against what an append or a small rewrite must store again.
	pieceSize = 512 << 10
	// A run of base64 this long is a piece of its own. It is nearly always an image, which is then stored once.
	minRun = 32 << 10
	maxRun = 32 << 20
)

var isBase64 = func() (is [256]bool) {
	for _, c := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=") {
		is[c] = true
	}
	return is
}()

// nextPiece returns the size of the piece that pending starts with, or 0 if that takes more bytes
// to tell. The cuts depend on the bytes alone, so that a copy gives the same pieces.
func nextPiece(pending []byte, atEnd bool) int {
	start, end := firstRun(pending)
	switch {
	case start > 0:
		return min(start, pieceSize)
	case start == 0 && (end < len(pending) || end == maxRun || atEnd):
		return end
	case start < 0 && (atEnd || len(pending) >= pieceSize+2*minRun):
		return min(len(pending), pieceSize)
	}
	return 0
}

// firstRun finds a long run of base64 that starts within a piece's size. Start is -1 if there is none.
func firstRun(data []byte) (start, end int) {
	// Any such run covers one of these probes.
	for probe := minRun - 1; probe < min(len(data), pieceSize+minRun); probe += minRun {
		start, end = probe, probe
		for start > 0 && isBase64[data[start-1]] {
			start--
		}
		for end < min(len(data), start+maxRun) && isBase64[data[end]] {
			end++
		}
		if end-start >= minRun {
			return start, end
		}
	}
	return -1, -1
}

package e2e

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

func TestDroppedFileThatIsTooLargeOrCutShort(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.serve()
	const start = "--b\r\nContent-Disposition: form-data; name=file; filename=chat.jsonl\r\n\r\n{}\n"
	for length, want := range map[int64]int{3 << 30: http.StatusRequestEntityTooLarge, int64(len(start)): http.StatusBadRequest} {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
		must(t, err)
		defer conn.Close()
		fmt.Fprintf(conn, "POST /import HTTP/1.1\r\nHost: localhost\r\nAuthorization: %s\r\nContent-Type: multipart/form-data; boundary=b\r\nContent-Length: %d\r\n\r\n%s",
			asOwner[1], length, start)
		answer, err := http.ReadResponse(bufio.NewReader(conn), nil)
		must(t, err)
		defer answer.Body.Close()
		equal(t, "the status", answer.StatusCode, want)
	}
	left, _ := filepath.Glob(filepath.Join(w.data, "imports", "*"))
	equal(t, "files left", left, nil)
}

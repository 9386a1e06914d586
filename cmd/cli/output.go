package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/transform"

	"turnfold/store/search/words"
)

// table prints aligned columns. Cells cannot act on the terminal.
func (a *app) table(rows [][]string) error {
	w := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = words.Plain(row[i])
		}
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	return w.Flush()
}

func (a *app) json(value any) error {
	return a.document("json", func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	})
}

// document prints what write writes, with no character that could act on the terminal.
func (a *app) document(format string, write func(io.Writer) error) error {
	w := transform.NewWriter(a.out, controls{escape: format == "json"})
	if err := write(w); err != nil {
		return err
	}
	return w.Close()
}

// controls drops control characters, or escapes them: JSON itself escapes only the first 32.
type controls struct {
	transform.NopResetter
	escape bool
}

func (c controls) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		plain := 0
		for _, b := range src[read:min(len(src), read+len(dst)-written)] {
			if b > '~' || b < ' ' && b != '\n' {
				break
			}
			plain++
		}
		if plain > 0 {
			written, read = written+copy(dst[written:], src[read:read+plain]), read+plain
			continue
		}
		if !atEOF && !utf8.FullRune(src[read:]) {
			return written, read, transform.ErrShortSrc
		}
		if len(dst)-written < len(`\u0000`) {
			return written, read, transform.ErrShortDst
		}
		r, size := utf8.DecodeRune(src[read:])
		if !unicode.IsControl(r) || r == '\n' || r == '\t' {
			written += utf8.EncodeRune(dst[written:], r)
		} else if c.escape {
			written += copy(dst[written:], fmt.Sprintf(`\u%04x`, r))
		}
		read += size
	}
	return written, read, nil
}

func shorten(text string, width int) string { return ansi.Truncate(words.Plain(text), width, "…") }

func localTime(millis int64) string { return time.UnixMilli(millis).Format("2006-01-02 15:04") }

func jsonTime(millis int64) *time.Time {
	if millis == 0 {
		return nil
	}
	return new(time.UnixMilli(millis).UTC())
}

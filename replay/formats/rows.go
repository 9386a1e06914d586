package formats

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"turnfold/replay/formats/reader"
)

// A chat's rows are archived as lines: this header with the format's name, then
// {"table": NAME, "row": {COLUMN: VALUE}} for each. Text that is JSON stands as
// itself, and bytes that are not text as {"base64": TEXT}.
const rowsHeader = `{"turnfold_rows":`

// SplitDatabase visits the chats of a database. Those whose stamp is as in last come without content.
// If visit cannot use a Part with After, it returns reader.ErrRewritten, and is given the chat whole.
// ErrNewTables comes once all that could be found has been visited.
func SplitDatabase(path string, query reader.Query, last map[string]string, visit func(Part) error) error {
	format, err := claimDatabase(path, query)
	if err != nil {
		return err
	}
	stamps := make(map[string]string, len(last))
	for id, stamp := range last {
		stamps[id], _, _ = strings.Cut(stamp, logSeparator)
	}
	chats, err := format.Database.Chats(query, stamps)
	if err != nil {
		return err
	}
	c := copier{format: format, query: query, visit: visit}
	for _, chat := range chats {
		if chat.Stamp != "" && chat.Stamp == stamps[chat.ID] {
			err = visit(Part{Name: chat.ID, Format: format.Name, Stamp: last[chat.ID], IsRows: true})
		} else if err = c.copy(chat, logEndIn(last[chat.ID])); errors.Is(err, reader.ErrRewritten) {
			err = c.copy(chat, logEnd{})
		}
		if err != nil {
			return err
		}
	}
	return checkTables(format.Database, query)
}

// logEnd is how far a chat's Log has been copied. It is kept in the chat's stamp, after logSeparator.
type logEnd struct {
	size int64
	mark string
}

const logSeparator = "\t"

func logEndIn(stamp string) logEnd {
	fields := strings.SplitN(stamp, logSeparator, 3)
	if len(fields) < 3 {
		return logEnd{}
	}
	size, err := strconv.ParseInt(fields[1], 10, 64)
	if err != nil || size <= 0 {
		return logEnd{}
	}
	return logEnd{size, fields[2]}
}

type copier struct {
	format *reader.Format
	query  reader.Query
	visit  func(Part) error
	// lines serves every chat, since growing each one's from nothing would copy it several times.
	lines []byte
}

func (c *copier) keep(table string, row reader.Row) { c.lines = appendRow(c.lines, table, row) }

// copy visits a chat's rows, or only those that follow the end of its Log.
func (c *copier) copy(chat reader.StampedChat, from logEnd) (err error) {
	part := Part{Name: chat.ID, Format: c.format.Name, Stamp: chat.Stamp, IsRows: true, After: from.size}
	if c.lines = c.lines[:0]; from.size == 0 {
		c.lines = append(appendText(append(c.lines, rowsHeader...), c.format.Name), "}\n"...)
	}
	header := len(c.lines)
	switch {
	case chat.Log != nil:
		var mark string
		mark, err = chat.Log(from.mark, c.keep)
		part.Stamp = fmt.Sprint(chat.Stamp, logSeparator, from.size+int64(len(c.lines)), logSeparator, mark)
	case from.size > 0:
		err = reader.ErrRewritten
	case chat.Rows != nil:
		err = chat.Rows(c.keep)
	default:
		err = c.format.Database.Rows(c.query, chat.ID, c.keep)
	}
	if err != nil {
		return err
	}
	if len(c.lines) > header {
		part.Content = c.lines
	}
	part.Empty = part.Content == nil && from.size == 0
	return c.visit(part)
}

func claimDatabase(path string, query reader.Query) (*reader.Format, error) {
	for _, format := range table {
		if format.Database == nil || format.Forked != nil {
			continue
		}
		if claimed, err := format.Database.Claims(query); err != nil || claimed {
			return forkOf(format, path, query), err
		}
	}
	// A file with the name of an agent's database is more likely a newer version's than a stranger's.
	for _, format := range table {
		if format.Database != nil && format.Wants != nil && format.Wants(path) {
			return nil, cmp.Or(checkTables(format.Database, query), ErrNotTranscript)
		}
	}
	return nil, ErrNotTranscript
}

func appendRow(line []byte, table string, row reader.Row) []byte {
	line = append(appendText(append(line, `{"table":`...), table), `,"row":{`...)
	for i, column := range row.Columns {
		if i > 0 {
			line = append(line, ',')
		}
		line = appendValue(append(appendText(line, column), ':'), row.Values[i])
	}
	return append(line, "}}\n"...)
}

func appendValue(line []byte, value any) []byte {
	switch value := value.(type) {
	case int64:
		return strconv.AppendInt(line, value, 10)
	case float64:
		return append(line, jsontext.Float(value).String()...)
	case time.Time:
		return appendText(line, value.Format(time.RFC3339Nano))
	case []byte:
		if !utf8.Valid(value) {
			return append(base64.StdEncoding.AppendEncode(append(line, `{"base64":"`...), value), `"}`...)
		}
		return appendValue(line, string(value))
	case string:
		standsAsItself := strings.HasPrefix(value, "{") && !strings.Contains(value, "\n") && gjson.Valid(value)
		if standsAsItself {
			return append(line, value...)
		}
		return appendText(line, value)
	}
	return append(line, "null"...)
}

func appendText(line []byte, text string) []byte {
	// The only error is for text that is not UTF-8, which comes out repaired all the same.
	line, _ = jsontext.AppendQuote(line, text)
	return line
}

func (s *Source) readRows(ctx context.Context, out *reader.Out) error {
	database := s.format.Database
	if database == nil {
		return errors.New("its rows are from a database that this turnfold does not read")
	}
	var rows []reader.KeptRow
	var lines []string
	for atEnd := false; !atEnd; {
		line, err := s.text.ReadString('\n')
		if atEnd = errors.Is(err, io.EOF); err != nil && !atEnd {
			return fmt.Errorf("read the rows: %w", err)
		}
		if !utf8.ValidString(line) {
			line = strings.ToValidUTF8(line, "\uFFFD")
		}
		if row := reader.RowOf(line); row.Table != "" {
			rows, lines = append(rows, row), append(lines, line)
		}
	}
	if database.Read(s.file.Path, rows, out); !out.Understood {
		all := strings.Join(lines, "")
		s.state.Dialogue.look([]byte(all[:min(len(all), sampled)]), out)
	}
	return cmp.Or(out.Err(), ctx.Err())
}

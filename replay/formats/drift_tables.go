package formats

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// Signs that an agent has changed how it keeps its chats.
var (
	ErrNewTables = errors.New("it has tables that this turnfold does not read")
	ErrNoTurns   = errors.New("it holds messages in a form that this turnfold does not read")
)

// How tables of chats are named, and their columns for what is said.
var (
	chatTable      = regexp.MustCompile(`(?i)(^|_)(session|message|part|turn|chat|conversation|thread)s?(_?v?\d+)?$|(session|message).*_v\d+$`)
	contentColumns = []string{"data", "content", "text", "body", "payload", "parts", "title"}
)

// checkTables names the tables that hold chats and are not read. It looks at none of their values.
func checkTables(database *reader.Database, query reader.Query) error {
	var unread []string
	const tables = `SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0 ORDER BY name`
	err := query(tables, nil, func(row reader.Row) error {
		name := row.Text(0)
		if slices.Contains(database.Tables, name) {
			return nil
		}
		if suspect, err := holdsChats(database, query, name); !suspect {
			return err
		}
		return query(`SELECT 1 FROM "`+strings.ReplaceAll(name, `"`, `""`)+`" LIMIT 1`, nil, func(reader.Row) error {
			unread = append(unread, name)
			return nil
		})
	})
	if err != nil || len(unread) == 0 {
		return err
	}
	return fmt.Errorf("%w: %s", ErrNewTables, strings.Join(unread, ", "))
}

// holdsChats says whether a table has a column for what is said, and either a chat table's name or all the columns of a known one.
func holdsChats(database *reader.Database, query reader.Query, name string) (suspect bool, err error) {
	if content, err := query.Columns(name, contentColumns...); len(content) == 0 {
		return false, err
	}
	suspect = chatTable.MatchString(name)
	const covers = `SELECT 1 WHERE EXISTS (SELECT 1 FROM pragma_table_info(?1))
		AND NOT EXISTS (SELECT name FROM pragma_table_info(?1) EXCEPT SELECT name FROM pragma_table_info(?2))`
	for i := 0; i < len(database.Tables) && !suspect && err == nil; i++ {
		err = query(covers, []any{database.Tables[i], name}, func(reader.Row) error {
			suspect = true
			return nil
		})
	}
	return suspect, err
}

// The JSON strings by which formats say who speaks.
var (
	userRoles  = []string{`"user"`, `"human"`, `"user.message"`}
	agentRoles = []string{`"assistant"`, `"assistant.message"`, `"gemini"`, `"agent"`}
)

// dialogue notices a file in which both sides speak, and from which its reader gets nothing.
type dialogue struct {
	User, Agent, Prose bool
	// Understood says that the reader has found something said or done.
	Understood bool
}

func (d *dialogue) look(content []byte, out *reader.Out) {
	if d.Understood || out.Understood {
		return
	}
	holds := func(role string) bool { return bytes.Contains(content, []byte(role)) }
	d.User = d.User || slices.ContainsFunc(userRoles, holds)
	d.Agent = d.Agent || slices.ContainsFunc(agentRoles, holds)
	d.Prose = d.Prose || holdsProse(content)
}

var severalWords = regexp.MustCompile(`"(\w+)": ?"[^" ]+ [^" ]`)

// holdsProse tells a chat that was misread from one whose messages are all blank, as exports have.
func holdsProse(content []byte) bool {
	titles := []string{"name", "title", "summary"}
	return slices.ContainsFunc(severalWords.FindAllSubmatch(content, len(titles)+1), func(member [][]byte) bool {
		return !slices.Contains(titles, string(member[1]))
	})
}

func (d *dialogue) check(out *reader.Out) error {
	// A subagent's file can start with its parent's history, which is left out on purpose.
	d.Understood = d.Understood || out.Understood || out.Last != nil && out.Last.Surface == replay.Subagent
	if d.User && d.Agent && d.Prose && !d.Understood {
		return ErrNoTurns
	}
	return nil
}

// sampled is how much of a document is looked at for a dialogue, if nothing comes of reading it.
const sampled = 64 << 10

// samplingReader keeps the start of what is read through it, until something has been understood.
type samplingReader struct {
	io.Reader
	out   *reader.Out
	start []byte
}

func (r *samplingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if !r.out.Understood {
		r.start = append(r.start, p[:min(n, sampled-len(r.start))]...)
	}
	return n, err
}

package work

import (
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// These keep a crafted command from taking long.
const (
	maxCommand  = 32 << 10
	maxCommands = 64
	maxNesting  = 4
)

// command is one program that a script runs, without its wrappers.
type command struct {
	// program has no folder or extension, and path is as it was typed.
	program, path string
	args          []string
	// input is its here-document, and dir its folder, from the one that the script started in.
	input, dir string
	context
}

// context is what a command's place in its script lets one conclude.
type context struct {
	// proves says that exit code 0 means that it succeeded, and blamed that any other means that it failed.
	proves, blamed bool
	// echoed says that the script prints the exit code that those speak of, after label.
	echoed bool
	label  string
	// filtered says that some of its output may have been dropped, and head that only so many lines were kept.
	filtered bool
	head     int
	looped   bool
}

// aside is the context of a command that has no say in the exit code.
func (c context) aside() context {
	c.proves, c.blamed = false, false
	return c
}

// script is a shell command, taken apart.
type script struct {
	commands []command
	// compound says that it has several statements.
	compound bool

	position
	errexit, pipefail bool
	nesting           int
}

// position is where a shell is, and where `cd -` and `popd` would take it.
type position struct {
	dir, previous string
	pushed        []string
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

func parse(source string) *script {
	s := &script{}
	s.source(source, context{proves: true, blamed: true})
	return s
}

func (s *script) source(source string, c context) {
	if len(source) > maxCommand || s.nesting == maxNesting {
		return
	}
	parser, _ := parsers.Get().(*syntax.Parser)
	file, err := parser.Parse(strings.NewReader(source), "")
	parsers.Put(parser)
	if err != nil {
		return
	}
	s.nesting++
	s.statements(file.Stmts, c)
	s.nesting--
}

func (s *script) statements(list []*syntax.Stmt, outer context) {
	s.compound = s.compound || len(list) > 1
	for i, statement := range list {
		c, pipefail := outer, s.pipefail
		if i < len(list)-1 {
			chain, isChain := statement.Cmd.(*syntax.BinaryCmd)
			c.proves, c.blamed = c.proves && s.errexit && (!isChain || chain.Op == syntax.Pipe), false
			if label, ofPipe, echoes := echoedStatus(list[i+1]); echoes {
				c.proves, c.blamed, c.echoed, c.label = true, true, true, label
				s.pipefail = pipefail || ofPipe
				s.statement(statement, c)
				s.pipefail = pipefail
				continue
			}
		}
		s.statement(statement, c)
	}
}

func (s *script) statement(statement *syntax.Stmt, c context) {
	if statement.Negated || statement.Background {
		c = c.aside()
	}
	c.filtered = c.filtered || statement.Background || slices.ContainsFunc(statement.Redirs, diverts)
	doubtful := c.aside()
	doubtful.filtered = true
	switch node := statement.Cmd.(type) {
	case *syntax.CallExpr:
		for _, assignment := range node.Assigns {
			if inner := substitution(assignment.Value); inner != nil {
				s.apart(s.dir, func() { s.statements(inner.Stmts, doubtful) })
			}
		}
		if len(node.Args) > 0 && len(s.commands) < maxCommands && matters(literal(node.Args[0].Parts)) {
			s.call(argumentsOf(node), hereDocument(statement), c)
		}
	case *syntax.BinaryCmd:
		s.pair(node, c)
	case *syntax.Subshell:
		s.apart(s.dir, func() { s.statements(node.Stmts, c) })
	case *syntax.Block:
		s.statements(node.Stmts, c)
	case *syntax.TimeClause:
		if node.Stmt != nil {
			s.statement(node.Stmt, c)
		}
	case *syntax.IfClause:
		for ; node != nil; node = node.Else {
			s.statements(slices.Concat(node.Cond, node.Then), doubtful)
		}
	case *syntax.ForClause:
		doubtful.looped = true
		s.statements(node.Do, doubtful)
	case *syntax.WhileClause:
		doubtful.looped = true
		s.statements(slices.Concat(node.Cond, node.Do), doubtful)
	}
}

// apart reads what runs in dir, in a shell of its own.
func (s *script) apart(dir string, read func()) {
	outer := s.position
	s.dir, s.pushed = dir, slices.Clip(s.pushed)
	read()
	s.position = outer
}

func (s *script) pair(node *syntax.BinaryCmd, c context) {
	left, right := c, c
	switch node.Op {
	case syntax.AndStmt:
		left.blamed, right.blamed = c.blamed && harmless(node.Y), c.blamed && harmless(node.X)
	case syntax.OrStmt:
		left, right = c.aside(), c.aside()
		right.filtered = true
	default:
		plain, head := pager(node.Y)
		left.proves, left.blamed = c.proves && s.pipefail, c.blamed && s.pipefail && plain
		left.filtered, left.head = c.filtered || !plain, max(c.head, head)
	}
	s.statement(node.X, left)
	s.statement(node.Y, right)
}

func matters(word string) bool {
	_, known := cuesOf(word)
	return known || folderCommands[word] || word == "set"
}

func (s *script) call(words []string, input string, c context) {
	words, inner, dir := unwrap(words, s.dir)
	if inner != "" {
		s.apart(dir, func() { s.source(inner, c) })
	}
	if len(words) == 0 {
		return
	}
	switch program, args := programOf(words[0]), words[1:]; {
	case folderCommands[program]:
		s.changeFolder(program, args)
	case program == "set":
		s.pipefail = s.pipefail || slices.Contains(args, "pipefail")
		if len(args) > 0 && strings.Contains(args[0], "e") {
			s.errexit = args[0][0] == '-'
		}
	case shells[program] && len(args) == 0:
		s.apart(dir, func() { s.source(input, c) })
	default:
		s.commands = append(s.commands, command{program: program, path: words[0], args: args, input: input, dir: dir, context: c})
	}
}

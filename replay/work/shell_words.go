package work

import (
	"cmp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// unknown stands for what only the shell could expand.
const unknown = "\x00"

var (
	preludes = setOf("cd pushd popd source . set unset echo printf true pwd sleep clear mkdir nvm")
	// folderCommands change the shell's folder.
	folderCommands = setOf("cd pushd popd Set-Location")
	pagers         = setOf("tail head cat tee Select-Object Out-String")
)

func literals(words []*syntax.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = literal(word.Parts)
	}
	return texts
}

// argumentsOf keeps the variables in a folder's name, which tell one folder from another.
func argumentsOf(call *syntax.CallExpr) []string {
	words := literals(call.Args)
	if !folderCommands[words[0]] {
		return words
	}
	for i, word := range call.Args {
		syntax.Walk(word, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.ParamExp:
				if node.Param != nil {
					words[i] = strings.Replace(words[i], unknown, "$"+node.Param.Value, 1)
				}
				return false
			case *syntax.CmdSubst:
				return false
			}
			return true
		})
	}
	return words
}

// literal is a word without its quotes. Backslashes stay, as they may be those of a Windows path.
func literal(parts []syntax.WordPart) (text string) {
	for _, part := range parts[:min(len(parts), 32)] {
		switch part := part.(type) {
		case *syntax.Lit:
			text += part.Value
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			inner := literal(part.Parts)
			if strings.Contains(inner, `\`) {
				inner = unescaper.Replace(inner)
			}
			text += inner
		case *syntax.CmdSubst:
			// Agents pass a long message as "$(cat <<EOF …)".
			if len(part.Stmts) == 1 && firstWord(part.Stmts[0]) == "cat" {
				text += cmp.Or(hereDocument(part.Stmts[0]), unknown)
			} else {
				text += unknown
			}
		default:
			text += unknown
		}
	}
	return text
}

var unescaper = strings.NewReplacer(`\"`, `"`, `\$`, `$`, "\\`", "`", `\\`, `\`)

func hereDocument(statement *syntax.Stmt) string {
	for _, redirect := range statement.Redirs {
		if redirect.Hdoc != nil {
			return literal(redirect.Hdoc.Parts)
		}
	}
	return ""
}

// substitution finds the command whose output is a word.
func substitution(word *syntax.Word) *syntax.CmdSubst {
	if word == nil || len(word.Parts) != 1 {
		return nil
	}
	if quoted, isQuoted := word.Parts[0].(*syntax.DblQuoted); isQuoted {
		return substitution(&syntax.Word{Parts: quoted.Parts})
	}
	inner, _ := word.Parts[0].(*syntax.CmdSubst)
	return inner
}

func firstWord(statement *syntax.Stmt) string {
	if call, isCall := statement.Cmd.(*syntax.CallExpr); isCall && len(call.Args) > 0 {
		return call.Args[0].Lit()
	}
	return ""
}

// diverts says whether a redirection sends output to a file.
func diverts(redirect *syntax.Redirect) bool {
	return redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut || redirect.Op == syntax.RdrAll || redirect.Op == syntax.AppAll
}

// harmless says that a statement only prepares or announces, and hardly fails.
func harmless(statement *syntax.Stmt) bool {
	switch node := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		return harmless(node.Y) && harmless(node.X)
	case *syntax.CallExpr:
		return len(node.Args) == 0 || preludes[firstWord(statement)]
	case *syntax.DeclClause:
		return true
	}
	return false
}

// pager says whether a pipe's reader prints something whenever it is given something, and at which line it stops.
func pager(statement *syntax.Stmt) (plain bool, head int) {
	program := firstWord(statement)
	if call, isCall := statement.Cmd.(*syntax.CallExpr); isCall && program == "head" {
		if head, _ = strconv.Atoi(strings.TrimLeft(call.Args[len(call.Args)-1].Lit(), "-n")); head == 0 {
			head = 10
		}
	}
	return pagers[program], head
}

// echoedStatus recognises `echo "exit: $?"`, and gives what is printed before the code.
func echoedStatus(statement *syntax.Stmt) (label string, ofPipe, echoes bool) {
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall || firstWord(statement) != "echo" {
		return "", false, false
	}
	first := true
	syntax.Walk(call, func(node syntax.Node) bool {
		if parameter, expands := node.(*syntax.ParamExp); expands && first && parameter.Param != nil {
			ofPipe = strings.EqualFold(parameter.Param.Value, "PIPESTATUS")
			echoes, first = ofPipe || parameter.Param.Value == "?", false
		}
		return first
	})
	label, _, _ = strings.Cut(strings.Join(literals(call.Args[1:]), " "), unknown)
	return strings.TrimSpace(label), ofPipe, echoes
}

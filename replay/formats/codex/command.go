package codex

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay/formats/reader"
)

var scriptFlags = []string{"-lc", "-c", "-Command"}

// commandLine is a command as the model wrote it, without the shell that Codex ran it in.
func commandLine(command gjson.Result) string {
	if !command.IsArray() {
		return outOfShell(command.Str)
	}
	var words []string
	for _, word := range command.ForEach {
		words = append(words, word.String())
	}
	if n := len(words); n >= 3 && isShell(words[0]) && slices.Contains(scriptFlags, words[n-2]) {
		return words[n-1]
	}
	if len(words) == 2 && words[0] == patchTool {
		return patchTool + "\n" + words[1]
	}
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n\"'$|&;<>()*?`") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func isShell(program string) bool {
	program = strings.TrimSuffix(program, ".exe")
	return strings.HasSuffix(program, "sh") || strings.HasSuffix(program, "powershell")
}

// outOfShell unwraps `bash -lc 'script'` where the script is quoted in one piece.
func outOfShell(line string) string {
	program, rest, _ := strings.Cut(line, " ")
	script, wrapped := strings.CutPrefix(rest, "-lc ")
	if !wrapped || !isShell(program) {
		return line
	}
	if unquoted, err := strconv.Unquote(strings.ReplaceAll(script, "\n", `\n`)); err == nil && script[0] == '"' {
		return unquoted
	}
	if strings.Count(script, "'") == 2 && script[0] == '\'' && strings.HasSuffix(script, "'") {
		return script[1 : len(script)-1]
	}
	if !strings.ContainsAny(script, ` "'`) {
		return script
	}
	return line
}

// patchIn finds the patch in a shell command that only applies one.
func patchIn(command string) (string, bool) {
	first, patch, _ := strings.Cut(command, "\n")
	if !strings.HasPrefix(patch, reader.PatchStart) || !strings.Contains(first, patchTool) {
		return "", false
	}
	return patch, true
}

package work

import (
	"path"
	"slices"
	"strings"
)

// A project's own tasks and scripts are known only by their names.

var taskWords = func() map[string]Kind {
	kinds := map[string]Kind{}
	for kind, words := range map[Kind]string{
		Test:  "test tests spec specs e2e unittest unittests pytest jest vitest runtests coverage",
		Lint:  "lint lints check checks typecheck tsc vet clippy eslint mypy ruff verify validate ci precommit detekt",
		Build: "build compile assemble",
	} {
		for word := range strings.FieldsSeq(words) {
			kinds[word] = kind
		}
	}
	return kinds
}()

var (
	// otherWords make a task something else: test:watch never ends, and clean-build builds nothing.
	otherWords = setOf("watch dev serve server start clean setup install seed deploy publish generate gen create reset up down db data")
	// packageManagers run one script, and pass it their other arguments.
	packageManagers = setOf("npm pnpm yarn bun composer mise hatch pdm poe")
	runVerbs        = setOf("run run-script run-many affected")
	scriptFiles     = setOf(".sh .bash .ps1 .py .js .mjs .ts .rb")
)

// kindOfTask reads a name such as test:unit, type-check or compileTestJava. Its first telling word decides.
func kindOfTask(name string) (kind Kind) {
	start := 0
	for end := 0; end <= len(name); end++ {
		inWord := end < len(name) && (isLetter(name[end]) || isDigit(name[end]))
		capital := inWord && end > 0 && name[end] <= 'Z' && name[end] >= 'A' && name[end-1] >= 'a'
		if inWord && !capital {
			continue
		}
		word := strings.ToLower(name[start:end])
		if otherWords[word] {
			return ""
		}
		if kind == "" {
			kind = taskWords[word]
		}
		if start = end; !capital {
			start++
		}
	}
	return kind
}

func taskChecks(c command, words []string) (found []check) {
	runner := c.program
	if len(words) > 2 && words[0] == "workspace" {
		words = words[2:]
	}
	switch {
	case len(words) > 1 && runVerbs[words[0]]:
		runner, words = runner+" "+words[0], words[1:]
	case len(words) == 0 && (runner == "make" || runner == "gmake" || runner == "ninja"):
		return []check{{kind: Build, name: runner, broad: true, command: c}}
	case len(words) == 0, packageManagers[runner] && (chores[words[0]] || words[0] == "ci"):
		return nil
	case runner == "npm" && words[0] == "t":
		words = []string{"test"}
	}
	if packageManagers[c.program] {
		// These also start the tools that a project has installed.
		if _, isTool := tools[words[0]]; isTool {
			at := slices.Index(c.args, words[0])
			c.dir = check{command: command{dir: c.dir, args: c.args[:at]}}.scopeOf().Dir
			c.program, c.args = words[0], c.args[at+1:]
			return checksOf(c)
		}
		words = words[:1]
	}
	for _, task := range words {
		if kind := kindOfTask(task); kind != "" && !strings.ContainsAny(task, "/.*"+unknown) {
			found = append(found, check{kind: kind, name: runner + " " + task, broad: true, command: c})
		}
	}
	return found
}

// fileChecks reads a script that is run by its path. Many are named test_something that only try a thing out.
func fileChecks(c command) []check {
	extension := path.Ext(c.program)
	name := strings.TrimSuffix(c.program, extension)
	kind := kindOfTask(name)
	if kind == "" || extension != "" && !scriptFiles[extension] {
		return nil
	}
	bare := strings.TrimLeft(strings.TrimPrefix(name, "run"), "-_")
	if plain := taskWords[bare] != ""; plain || kind == Test {
		return []check{{kind: kind, name: c.program, unproven: !plain, broad: true, command: c}}
	}
	return nil
}

// scriptChecks reads what an interpreter is given: a tool such as manage.py, or a file of tests.
func scriptChecks(c command, words []string) []check {
	if len(words) == 0 {
		return nil
	}
	file := programOf(words[0])
	if _, isTool := tools[file]; isTool {
		c.program, c.args = file, c.args[slices.Index(c.args, words[0])+1:]
		return checksOf(c)
	}
	if kindOfTask(file) != Test || strings.ContainsAny(words[0], "\n(") {
		return nil
	}
	return []check{{kind: Test, name: c.program + " " + file, unproven: true, command: c}}
}

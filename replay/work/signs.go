package work

import "strings"

// sign is a line by which a tool says how it ended, without counting.
type sign struct {
	// The line starts with start and holds inside after that. With whole, it is start alone.
	start, inside string
	whole         bool
	kind          Kind
	verdict
}

// signs is indexed by a line's first byte. In the patterns, * stands for any text, and $ for the end of the line.
var signs = func() (table [256][]sign) {
	add := func(kind Kind, said verdict, patterns ...string) {
		for _, pattern := range patterns {
			pattern, whole := strings.CutSuffix(pattern, "$")
			start, inside, _ := strings.Cut(pattern, "*")
			if start == "" {
				// Xcode's banners are made of stars.
				start, inside = pattern, ""
			}
			table[start[0]] = append(table[start[0]], sign{start, inside, whole, kind, said})
		}
	}
	add(Test, verdict{result: Failed},
		"FAIL$", "FAIL\t", "FAIL *.", "--- FAIL: ", "FAILED *::", "FAILED (", "ERROR *.py::", "FAILURES!", "ERRORS!", "not ok ",
		"test result: FAILED", "error: test failed", "error: test run failed", "Failed!  -", "Test Run Failed.", "** TEST FAILED",
		"Test Suite '*' failed", "✘ Test run with ", "Some tests failed.", "The following tests FAILED", "Result: FAIL", "FAIL! --",
		"> There were failing tests", "[  FAILED  ]", "Test Suite Failed", "panic: test timed out", "Failed Tests:",
		"00:*Some tests failed.", "01:*Some tests failed.", "ERROR: Coverage for ", "FAIL Required test coverage ")
	add(Test, verdict{result: Passed},
		"OK (*test", "Test Run Successful.", "** TEST SUCCEEDED", "Test Suite 'All tests' passed", "✔ Test run with ",
		"All tests passed", "All tests successful.", "Result: PASS", "SUCCESS! --", "[  PASSED  ]", "Test Suite Passed",
		"00:*All tests passed!", "01:*All tests passed!", "✔  All specs passed!", "OK, but ")
	add(Test, verdict{result: Passed, weak: true}, "ok  \t", "PASS$", "PASS *.", "--- PASS: ")
	add(Lint, verdict{result: Failed},
		"Would reformat: ", "would reformat ", "[warn] Code style issues found", "Diff in ", "** (Mix) mix format failed", "[ERROR] Found ")
	add(Lint, verdict{result: Passed},
		"All checks passed!", "Success: no issues found", "No issues found", "✔ No ESLint warnings or errors", "[OK] No errors",
		"All matched files use Prettier code style", "done (passed successfully)", "No vulnerabilities found.", "No errors found",
		"Success! The configuration is valid", "Checked *No fixes applied.")
	add(Build, verdict{result: Failed},
		"BUILD FAILED", "[INFO] BUILD FAILURE", "Build FAILED", "** BUILD FAILED", "error: could not compile", "Failed to compile",
		"error during build:", "ninja: build stopped", "== Compilation error", "[ERROR] COMPILATION ERROR", "Compilation failed",
		"ERROR: Build did NOT complete", "ERROR: failed to solve", "make: *** ", "npm error Lifecycle script", "npm error command failed",
		"npm ERR! Test failed",
		"npm ERR! code ELIFECYCLE", "ELIFECYCLE ", "error Command failed with exit code", "error: Recipe `*failed", "task: Failed to run task",
		"[*🏁  Job failed")
	add(Build, verdict{result: Failed, weak: true},
		"error: ", "error[E", "error TS", "** (CompileError)", "SyntaxError: ", "ImportError while loading conftest", "vet: ")
	add(Build, verdict{result: Passed},
		"BUILD SUCCESSFUL", "[INFO] BUILD SUCCESS", "Build succeeded", "** BUILD SUCCEEDED", "Build complete!", "Finished *target(s) in ",
		"✓ built in ", "✓ Compiled successfully", "Compiled successfully", "webpack *compiled successfully", "Successfully built ",
		"INFO: Build completed successfully", "[100%] Built target ", "[*🏁  Job succeeded")
	add(Build, verdict{result: Passed, weak: true}, "Generated * app")
	return table
}()

func (r *report) readSign(line string) {
	if line == "" {
		return
	}
	place, message, _ := strings.Cut(line, ": ")
	if message != "" && isAbsence(place, message) {
		r.missing = true
		return
	}
	if foundNoTests(line) {
		r.empty = true
		return
	}
	for _, s := range signs[line[0]] {
		if rest, starts := strings.CutPrefix(line, s.start); starts && (!s.whole || rest == "") && strings.Contains(rest, s.inside) {
			r.note(s.kind, s.verdict)
			return
		}
	}
	switch {
	case isDiagnostic(place, message):
		r.note(Build, verdict{result: Failed, weak: true})
	case strings.HasSuffix(line, " found no issues."), strings.HasSuffix(line, " no offenses detected"):
		r.note(Lint, verdict{result: Passed})
	case strings.HasSuffix(line, "...Failed"), isDigit(line[0]) && strings.Contains(line, " mods/funs, found "):
		r.note(Lint, verdict{result: Failed})
	}
}

var absences = []string{"command not found", "cd: ", "No module named", "*** No rule to make target", "Failed to spawn"}

// isAbsence recognises a complaint that there is no such program, folder or task.
func isAbsence(place, message string) bool {
	for _, start := range absences {
		if strings.HasPrefix(message, start) && !strings.HasSuffix(place, "Error") {
			return true
		}
	}
	isShell := strings.HasSuffix(place, "sh")
	return isShell && strings.HasSuffix(message, "not found") || strings.HasSuffix(place, "Missing script") || message == "no test specified"
}

func foundNoTests(line string) bool {
	start := strings.TrimLeft(line, "= ")
	return strings.HasPrefix(start, "no tests ran") || strings.HasPrefix(start, "No test") || strings.HasPrefix(start, "Ran 0 ") ||
		strings.HasSuffix(line, "[no tests to run]") || line == "testing: warning: no tests to run"
}

// isDiagnostic recognises a compiler's "main.c:3:5: error: …". Go's has a column and no such word.
func isDiagnostic(place, message string) bool {
	if place == "" || !isDigit(place[len(place)-1]) && place[len(place)-1] != ')' || strings.Contains(place, " ") {
		return false
	}
	_, position, isGo := strings.Cut(place, ".go:")
	return isGo && strings.Contains(position, ":") || strings.HasPrefix(message, "error") || strings.HasPrefix(message, "fatal error")
}

package work_test

import (
	"fmt"
	"strings"
	"testing"

	"turnfold/replay/work"
)

func exited(code int, output string) work.Return {
	return work.Return{Output: output, Exit: work.Exit{Known: true, Code: code}}
}

// session feeds a Tracker one call after another.
type session struct {
	work.Tracker
	steps [][]work.Deed
}

func (s *session) call(call work.Call, result work.Return) *session {
	call.Place.Step, call.Key = len(s.steps), uint64(len(s.steps)+1)
	s.steps = append(s.steps, nil)
	s.Called(call)
	return s.keep(s.Returned(call.Place, result))
}

func (s *session) keep(findings []work.Finding) *session {
	for _, found := range findings {
		s.steps[found.Place.Step] = found.Deed.AddTo(s.steps[found.Place.Step])
	}
	return s
}

func (s *session) run(command string, code int, output string) *session {
	return s.call(work.Call{Target: command, Shell: true}, exited(code, output))
}

func run(command string, code int, output string) *session {
	return new(session).run(command, code, output)
}

func (s *session) String() string {
	var told []string
	for _, deeds := range s.steps {
		for _, d := range deeds {
			told = append(told, strings.Join(strings.Fields(fmt.Sprint(d.Kind, " ", d.Ref, " ", d.Name, " ", d.Result)), " "))
		}
	}
	return strings.Join(told, "; ")
}

func TestCommandsAreRecognised(t *testing.T) {
	for command, want := range map[string]string{
		"cd app && CI=1 timeout -k 5 300 npx -y vitest@3 run":    "test vitest",
		`FLAGS="-a -b" uv run --with httpx python -m pytest -q`:  "test pytest",
		`bash -lc 'source .venv/bin/activate && pytest'`:         "test pytest",
		"bash <<'EOF'\ncargo +nightly test\nEOF":                 "test cargo test",
		"(cd web; time pnpm --filter api test:unit)":             "test pnpm test:unit",
		"docker compose exec -T -e A=1 web bundle exec rspec":    "test rspec",
		"ssh -p 22 ci 'cd app && go test ./...'":                 "test go test",
		"nix develop .#ci -c cabal test":                         "test cabal test",
		`.\gradlew.bat clean :app:testDebugUnitTest`:             "test gradlew :app:testDebugUnitTest",
		"./mvnw -q -pl core clean verify":                        "test mvnw verify",
		"python3.12 manage.py test shop":                         "test manage.py test",
		"xcodebuild -scheme App -destination 'name=iPhone' test": "test xcodebuild test",
		"vendor/bin/phpunit":                                     "test phpunit",
		"node --test":                                            "test node --test",
		"yarn workspace web jest --ci":                           "test jest",
		"bash scripts/run_tests.sh":                              "test run_tests.sh",
		"npm --prefix web t":                                     "test npm test",
		"cat > a.py <<'EOF'\nx = '(\ny\nEOF\npytest":             "test pytest",
		"act -j test":                "test act test",
		"npm run type-check":         "lint npm run type-check",
		"pnpm exec tsc --noEmit":     "lint tsc",
		"cargo fmt --all -- --check": "lint cargo fmt",
		"ruff check . && mypy src":   "lint ruff check, mypy",
		"make -j8":                   "build make",
		"cmake --build out":          "build cmake",
		"cargo test --no-run":        "build cargo test --no-run",
		"make -C lib lint test":      "lint make lint passed; test make test",

		"echo 'npm test; pytest'": "", "grep -rn 'x|go test' .": "", "cat > run.sh <<EOF\ngo test ./...\nEOF": "", "# x; pytest": "",
		"test -f go.mod": "", "npm install jest": "", "npm ci": "", "pip install pytest": "", "pytest --collect-only": "",
		"npx playwright install": "", "npm run test:watch": "", "prettier --write .": "", "ruff format": "", "make clean": "",
		"python test_idea.py": "", "f() { pytest; }": "", "go run ./test": "", "docker run test": "", "pytest 'unclosed": "",
	} {
		if want != "" {
			want += " passed"
		}
		if got := run(command, 0, "done").String(); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestOutputDecidesBehindAPipe(t *testing.T) {
	for _, c := range []struct{ command, passed, failed string }{
		{"pytest", "==== 66 passed, 1 xfailed, 2 warnings in 3.81s ====", "= 1 failed, 37 passed in 62.95s (0:01:02) ="},
		{"pytest -q", "\x1b[32m3 passed\x1b[0m in 0.1s\r\n", "!! Interrupted: 1 error during collection !!\n1 error in 0.12s"},
		{"pytest --cov", "66 passed in 3.8s", "FAIL Required test coverage of 99% not reached. Total coverage: 90.00%\n66 passed in 3.8s"},
		{"python -m unittest", "Ran 4 tests in 0.002s\n\nOK (skipped=1)", "Ran 4 tests in 0.002s\n\nFAILED (errors=1)"},
		{"go test ./...", "ok  \tapp\t0.1s\n?   \tapp/x\t[no test files]", "ok  \tapp\t0.1s\nFAIL\tapp/x [build failed]\nFAIL"},
		{"cargo test", "test result: ok. 5 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s",
			"test result: FAILED. 4 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s"},
		{"cargo nextest run", "Summary [   0.021s] 14 tests run: 14 passed, 0 skipped", "error: could not compile `app` (lib test)"},
		{"npx jest", "Tests:       5 passed, 5 total\nSnapshots:   0 total\nTime: 1.2 s", "Tests:       1 failed, 4 passed, 5 total"},
		{"npx vitest run", " Test Files  2 passed (2)\n      Tests  9 passed (9)", " Test Files  1 failed | 1 passed (2)\n Tests  9 passed (9)"},
		{"npx mocha", "  5 passing (20ms)", "  4 passing (20ms)\n  1 failing"},
		{"node --test", "ℹ tests 3\nℹ pass 3\nℹ fail 0", "# tests 3\n# pass 2\n# fail 1"},
		{"bun test", " 3 pass\n 0 fail\n 7 expect() calls", " 2 pass\n 1 fail"},
		{"deno test", "ok | 5 passed | 0 failed (10ms)", "FAILED | 4 passed | 1 failed (10ms)"},
		{"npx playwright test", "  1 flaky\n  12 passed (8.1s)", "  1 failed\n    [chromium] › a.spec.ts:3:1 › x\n  11 passed (8.1s)"},
		{"turbo run test", "web:test:  Tests  9 passed (9)", "packages/web test:  Tests  1 failed | 8 passed (9)"},
		{"rspec", "12 examples, 0 failures, 1 pending", "0 examples, 0 failures, 1 error occurred outside of examples"},
		{"bin/rails test", "5 runs, 9 assertions, 0 failures, 0 errors, 0 skips", "5 runs, 9 assertions, 0 failures, 1 errors, 0 skips"},
		{"mix test", "14 doctests, 87 tests, 0 failures", "5 tests, 5 failures"},
		{"phpunit", "OK (5 tests, 10 assertions)", "FAILURES!\nTests: 5, Assertions: 10, Failures: 1."},
		{"mvn test", "[INFO] Tests run: 5, Failures: 0, Errors: 0, Skipped: 0", "[ERROR] Tests run: 5, Failures: 0, Errors: 1, Skipped: 0"},
		{"./gradlew test", "BUILD SUCCESSFUL in 4s", "5 tests completed, 2 failed"},
		{"sbt test", "[info] Tests: succeeded 5, failed 0, canceled 0", "[info] Tests: succeeded 4, failed 1, canceled 0"},
		{"dotnet test", "Passed!  - Failed:     0, Passed:     5, Skipped:     0, Total:     5, Duration: 1 s - A.dll (net8.0)",
			"Test summary: total: 5, failed: 1, succeeded: 4, skipped: 0, duration: 1.2s"},
		{"swift test", "Executed 5 tests, with 0 failures (0 unexpected) in 0.1 (0.1) seconds", "** TEST FAILED **"},
		{"ctest", "100% tests passed, 0 tests failed out of 5", "80% tests passed, 1 tests failed out of 5"},
		{"flutter test", "00:02 +5: All tests passed!", "00:02 +4 -1: Some tests failed."},
		{"bazel test //...", "Executed 2 out of 2 tests: 2 tests pass.", "Executed 2 out of 2 tests: 1 test passes and 1 fails locally."},
		{"python test_cart.py", "Ran 1 test in 0.0s\n\nOK", "Ran 1 test in 0.0s\n\nFAILED (failures=1)"},
		{"eslint .", "✖ 3 problems (0 errors, 3 warnings)", "✖ 3 problems (1 error, 2 warnings)"},
		{"ruff check --fix", "Found 3 errors (3 fixed, 0 remaining).", "Found 1 error."},
		{"mypy .", "Success: no issues found in 5 source files", "Found 3 errors in 2 files (checked 5 source files)"},
		{"golangci-lint run", "0 issues.", "3 issues:\n* errcheck: 3"},
		{"rubocop", "5 files inspected, no offenses detected", "5 files inspected, 3 offenses detected"},
		{"mix credo", "679 mods/funs, found no issues.", "679 mods/funs, found 1 code readability issue."},
		{"tsc --noEmit", "", "src/a.ts(3,1): error TS2304: Cannot find name 'x'."},
		{"go build ./...", "(Bash completed with no output)", "# app\n./a.go:3:2: undefined: x"},
		{"cargo build", "    Finished `dev` profile [unoptimized] target(s) in 0.5s", "error[E0425]: cannot find value `x`"},
		{"dotnet build", "Build succeeded.\n    0 Warning(s)\n    0 Error(s)", "    2 Error(s)"},
		{"npm run build", "✓ built in 1.2s", "error during build:"},
		{"make", "[100%] Built target app", "make: *** [Makefile:3: all] Error 1"},
	} {
		for want, output := range map[string]string{"passed": c.passed, "failed": c.failed} {
			if got := run(c.command+" 2>&1 | tail -20", 0, output).String(); !strings.HasSuffix(got, " "+want) {
				t.Errorf("%s printed %q: got %q, want %s", c.command, output, got, want)
			}
		}
	}
}

func TestExitCodeCountsOnlyWhereItIsTheChecks(t *testing.T) {
	for _, c := range []struct {
		command      string
		code         int
		output, want string
	}{
		{"cd app && pytest", 1, "", "test pytest failed"},
		{"pytest | tail", 0, "...", "test pytest"},
		{"pytest || true", 0, "", "test pytest"},
		{"pytest; ls", 0, "", "test pytest"},
		{"pytest > log &", 0, "", "test pytest"},
		{"set -o pipefail; pytest | tail", 1, "", "test pytest failed"},
		{"set -e\npytest\nls", 0, "", "test pytest passed"},
		{`pytest >log; echo "exit: $?"`, 0, "exit: 1", "test pytest failed"},
		{`pytest | tail -1; echo rc=${PIPESTATUS[0]}`, 0, "rc=0", "test pytest passed"},
		{`pytest | tail -1; echo rc=$?`, 0, "rc=0", "test pytest"},
		{"pytest && git push", 1, "3 passed in 1s\nrejected", "test pytest passed"},
		{"./migrate && pytest", 1, "no database", "test pytest"},
		{"pytest | grep FAILED", 1, "", "test pytest"},
		{"pytest --cov", 1, "3 passed in 1s", "test pytest failed"},
		{"pytest -s", 0, "failed: 2\n3 passed in 1s", "test pytest passed"},
		{"pytest | tail", 0, "retried 3 failed uploads\nERROR app: 2 failed\n3 passed in 1s", "test pytest passed"},
		{"pytest", 5, "=== no tests ran in 0.01s ===", "test pytest"},
		{"go test -run X", 0, "ok  \tapp\t0.1s [no tests to run]", "test go test"},
		{"timeout 5 pytest", 124, "..", "test pytest"},
		{"pytest", 127, "bash: line 1: pytest: command not found", ""},
		{"cd gone && pytest", 1, "bash: cd: gone: No such file or directory", ""},
		{"npm test", 1, `npm error Missing script: "test"`, ""},
		{"make test", 2, "make: *** No rule to make target 'test'.  Stop.", ""},
		{"go test ./... | head -2", 0, "ok  \ta\t1s\nok  \tb\t1s", "test go test"},
		{"go vet ./... | grep x", 0, "", "lint go vet"},
		{"go vet ./... 2>/dev/null | tail", 0, "", "lint go vet"},
		{"go build ./... && go test ./...", 1, "./a.go:3:2: undefined: x", "build go build failed"},
		{"ruff check && pytest", 1, "All checks passed!\n1 failed in 1s", "lint ruff check passed; test pytest failed"},
		{"make check", 0, "5 passed in 1s", "test make check passed"},
		{"pytest | cat", 0, strings.Repeat("a line\n", 1<<16) + "1 failed in 1s", "test pytest failed"},
	} {
		if got := run(c.command, c.code, c.output).String(); got != c.want {
			t.Errorf("%s, exit %d: got %q, want %q", c.command, c.code, got, c.want)
		}
	}
}

func FuzzTracker(f *testing.F) {
	f.Add(`git -C a commit -qm "$(cat <<E`+"\nx\nE\n"+`)" && gh pr create -t x | head -1; echo $?`, "[a 1234567] x\n1 failed")
	f.Add("npm run test; python -m pytest; git log; git push", "a..b x -> y\n(HEAD) 1:2 ")
	f.Fuzz(func(t *testing.T, command, output string) {
		for _, deeds := range run("git merge x", 0, "Merge made by ort").run(command, 0, output).steps {
			for _, deed := range deeds {
				if !strings.Contains(output, deed.Ref) && !strings.Contains(output, "\x1b") {
					t.Errorf("%q is not in the output", deed.Ref)
				}
			}
		}
	})
}

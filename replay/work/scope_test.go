package work_test

import "testing"

func TestARunCoversOnlyWhatItChecked(t *testing.T) {
	for _, c := range []struct {
		earlier, later string
		covers         bool
	}{
		{"pytest", "pytest -q --tb short -n 4", true},
		{"pytest tests/a.py::one", "pytest tests/", true},
		{"pytest", "pytest --password hunter2 --db pg://u:p@h", true},
		{"pytest -k one", "pytest", true},
		{"pytest", "pytest -k one", false},
		{"pytest", "pytest --lf", false},
		{"pytest tests/ab", "pytest tests/a", false},
		{"go test ./a/b -run X", "go test ./a/...", true},
		{"go test ./a/b", "go test ./a", false},
		{"go test ./...", "go test", false},
		{"cd api && go test ./...", "cd web && go test ./...", false},
		{"cd api && npm test", "cd ./api/ && npm test", true},
		{"npm test", "npm test -- a.test.js", false},
		{"make -C web test", "make test", false},
		{"cd web && npm test", "npm --prefix web test", true},
		{"cd web && pytest", "cd api && pytest; cd ../web && pytest", true},
		{"cd api && pytest; cd ../web && pytest", "cd web && pytest", false},
	} {
		s := run(c.earlier, 1, "").run(c.later, 0, "")
		if got := s.steps[1][0].Covers(s.steps[0][0]); got != c.covers {
			t.Errorf("%q covers %q: got %t", c.later, c.earlier, got)
		}
	}
}

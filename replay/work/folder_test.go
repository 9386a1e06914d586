package work_test

import (
	"testing"

	"turnfold/replay/work"
)

func TestACheckKnowsItsFolder(t *testing.T) {
	for _, c := range []struct{ root, dir, command, want string }{
		{"/home/ana/app", "", "pytest", ""},
		{"/home/ana/app", "/home/ana/app/", "pytest", ""},
		{"/home/ana/app", "/home/ana/app/web", "pytest", "web"},
		{"/home/ana/app", "web", "cd ../api && pytest", "api"},
		{"/home/ana/app", "web", "cd .. && pytest", ""},
		{"/home/ana/app", "web", "cd ~/app && pytest", ""},
		{"/home/ana/app", "", `cd "$HOME/app/web" && pytest`, "web"},
		{"/home/ana/app", "", "cd ../app2 && pytest", "/home/ana/app2"},
		{"/home/ana/app", "", "cd a && cd -P b && pytest", "a/b"},
		{"/home/ana/app", "", "cd a; cd /tmp; cd -; pytest", "a"},
		{"/home/ana/app", "", "pushd a && pushd b && popd && pytest", "a"},
		{"/home/ana/app", "", "(cd a); bash -c 'cd b'; X=$(cd c); pytest", ""},
		{"/home/ana/app", "", `cd my\ app && pytest`, "my app"},
		{"/home/ana/app", "", `cd "$API/src" && pytest`, "$API/src"},
		{"/home/ana/app", "", "cd web && pytest; cd ../api && pytest; cd .. && pytest", "., api, web"},
		{"/home/ana/app", "a", "make -C b test", "a/b"},
		{"/home/ana/app", "", "npm --prefix=web test", "web"},
		{"/home/ana/app", "", "pnpm -C web vitest", "web"},
		{"/home/ana/app", "", "pnpm --dir web exec vitest", "web"},
		{"/home/ana/app", "", "uv run --directory api pytest", "api"},
		{"/home/ana/app", "", "cargo test --manifest-path core/Cargo.toml", "core"},
		{"/home/ana/app", "", "docker compose exec -w /src api pytest", "api:/src"},
		{"/home/ana/app", "api", "docker run python pytest", "api/python:"},
		{"/home/ana/app", "", "ssh box 'cd /srv && pytest'", "box:/srv"},
		{`c:\src\app`, `C:\src\app\web`, "pytest", "web"},
		{`C:\src\app`, "", "cd /c/src/app/web && pytest", "web"},
		{"", "", "cd ./web/ && pytest", "web"},
	} {
		s := &session{Tracker: work.Tracker{Root: c.root}}
		s.call(work.Call{Target: c.command, Shell: true, Dir: c.dir}, exited(0, "3 passed in 1s"))
		if len(s.steps[0]) != 1 || s.steps[0][0].Scope.Dir != c.want {
			t.Errorf("%q in %q: got %+v, want the folder %q", c.command, c.dir, s.steps[0], c.want)
		}
	}
}

func TestAShellMayKeepItsFolder(t *testing.T) {
	for _, c := range []struct {
		keeps       work.Keeps
		first       string
		result      work.Return
		check, want string
	}{
		{"", "cd web", exited(0, ""), "pytest", ""},
		{work.KeepsAlways, "cd web && ls", exited(1, ""), "cd src && pytest", "web/src"},
		{work.KeepsAlways, "cd web", exited(0, ""), "cd web && pytest", "web"},
		{work.KeepsAlways, "cd web", exited(1, "bash: cd: web: No such file or directory"), "pytest", ""},
		{work.KeepsAlways, "cd web && npm start", work.Return{Exit: work.Exit{Running: true}}, "pytest", ""},
		{work.KeepsAlways, "cd web", work.Return{Denied: true}, "pytest", ""},
		{work.KeepsOnSuccess, "cd web", exited(0, ""), "pytest", "web"},
		{work.KeepsOnSuccess, "cd web && false", exited(1, ""), "pytest", ""},
		{work.KeepsOnSuccess, "cd /tmp", exited(0, "Shell cwd was reset to /app"), "pytest", ""},
	} {
		s := &session{Tracker: work.Tracker{Root: "/app"}}
		s.call(work.Call{Target: c.first, Shell: true, Keeps: c.keeps}, c.result)
		s.call(work.Call{Target: c.check, Shell: true, Keeps: c.keeps}, exited(0, ""))
		if got := s.steps[1][0].Scope.Dir; got != c.want {
			t.Errorf("%q after %q, kept %q: got %q, want %q", c.check, c.first, c.keeps, got, c.want)
		}
	}
}

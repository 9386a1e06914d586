package work

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

var (
	// selectors take a value that picks what is checked, and shortcuts pick with none.
	selectors = setOf("-k -m -t -g -p -e -F -pl -run -skip --run --grep --filter --test --tests --testNamePattern --test-name-pattern " +
		"--testPathPattern --package --project --workspace --ignore --deselect --exclude -Dtest")
	shortcuts = setOf("--lf --last-failed --only-failures --onlyChanged --changed -short --lib --doc")
	// movers take the folder to work in, or a file at its top.
	movers = setOf("-C --prefix --cwd --dir --directory --manifest-path --package-path --project-dir")
	// settings take a value that is no target.
	settings = setOf("-n -j -c -o -W -count -timeout -tags --tb --timeout --reporter --config --maxfail --cov --cov-report --color --format")
)

func (c check) scopeOf() Scope {
	var targets, filter []string
	named, dir := strings.Fields(c.name), c.dir
	for i := 0; i < len(c.args); i++ {
		arg := c.args[i]
		option, value, hasValue := strings.Cut(arg, "=")
		valued := !hasValue && i+1 < len(c.args) && !strings.HasPrefix(c.args[i+1], "-")
		switch {
		case movers[option] && valued:
			i++
			dir = enter(dir, strings.TrimSuffix(c.args[i], "Cargo.toml"))
		case movers[option] && hasValue:
			dir = enter(dir, strings.TrimSuffix(value, "Cargo.toml"))
		case selectors[option] && valued:
			i++
			filter = append(filter, arg, c.args[i])
		case selectors[option] && hasValue, shortcuts[arg]:
			filter = append(filter, arg)
		case valued && (settings[arg] || valuedOptions[arg] || takesSecret(arg)):
			i++
		case hasValue, strings.Trim(arg, "0123456789") == "", arg[0] == '-', arg == "run", arg == "check", strings.Contains(arg, "://"):
		case !slices.Contains(named, arg) && !slices.Contains(named, programOf(arg)):
			targets = append(targets, path.Clean(arg))
		}
	}
	// Go alone takes a folder without those below it.
	whole := "."
	if c.program == "go" {
		if whole = "..."; len(targets) == 0 {
			targets = []string{"."}
		}
	}
	if slices.Contains(targets, whole) {
		targets = nil
	}
	return Scope{Dir: dir, Targets: strings.Join(targets, " "), Filter: strings.Join(filter, " ")}
}

// takesSecret keeps a secret from being copied away from the option that gives it away.
func takesSecret(option string) bool {
	return strings.HasPrefix(option, "-") && containsAny(option, "passw", "token", "secret", "key", "auth")
}

// with is the scope of two commands that count as one run.
func (s Scope) with(other Scope) Scope {
	both := func(a, b, whole string) string {
		// In one folder, a run of the whole takes in the other.
		if a == b || s.Dir == other.Dir && (a == "" || b == "") {
			return min(a, b)
		}
		return strings.TrimSpace(cmp.Or(a, whole) + " " + cmp.Or(b, whole))
	}
	return Scope{joinFolders(append(s.folders(), other.folders()...)), both(s.Targets, other.Targets, "."), both(s.Filter, other.Filter, "")}
}

func (s Scope) stored() Scope {
	keep := func(text string, limit int) string { return cutTo(strings.ReplaceAll(text, unknown, "…"), limit) }
	return Scope{keep(s.Dir, maxFolder), keep(s.Targets, maxName), keep(s.Filter, maxName)}
}

// Label is a check's name with its scope.
func (d Deed) Label() string {
	parts := slices.DeleteFunc([]string{d.Name, d.Scope.Targets, d.Scope.Filter}, func(part string) bool { return part == "" })
	if d.Scope.Dir != "" {
		parts = append(parts, "in", d.Scope.Dir)
	}
	return strings.Join(parts, " ")
}

// Covers says that a run checked all that another did.
func (d Deed) Covers(other Deed) bool {
	sameFolder := d.Scope.Dir == other.Scope.Dir || slices.Contains(d.Scope.Parts(), other.Scope.Dir)
	return d.Kind == other.Kind && d.Name == other.Name && sameFolder && d.Takes(&other.Scope)
}

// Takes says that a run took in all of another's targets and filter.
func (d *Deed) Takes(other *Scope) bool {
	if d.Scope.Filter != "" && d.Scope.Filter != other.Filter {
		return false
	}
	if d.Scope.Targets == "" || other.Targets == "" {
		return d.Scope.Targets == ""
	}
	for target := range strings.SplitSeq(other.Targets, " ") {
		if !d.includes(target) {
			return false
		}
	}
	return true
}

// Stem is how the targets start of any scope that this one takes in, which rules most out quickly.
func (s Scope) Stem() string {
	if strings.Contains(s.Targets, " ") {
		return ""
	}
	return strings.TrimSuffix(s.Targets, "/...")
}

func (d *Deed) includes(target string) bool {
	for own := range strings.SplitSeq(d.Scope.Targets, " ") {
		folder, deep := strings.CutSuffix(own, "/...")
		rest, starts := strings.CutPrefix(target, folder)
		if starts && (rest == "" || (deep || !strings.HasPrefix(d.Name, "go ")) && (rest[0] == '/' || rest[0] == ':')) {
			return true
		}
	}
	return false
}

// StandingFailure is the position of the last failed run of a kind that no later run with a result covers, or -1.
func StandingFailure(deeds []Deed, kind Kind) int {
	// One wide run tends to settle many, so it is tried first.
	var settler Deed
	for i, run := range slices.Backward(deeds) {
		if run.Kind != kind || run.Result != Failed || settler.Covers(run) {
			continue
		}
		at := slices.IndexFunc(deeds[i+1:], func(later Deed) bool { return later.Result != "" && later.Covers(run) })
		if at < 0 {
			return i
		}
		settler = deeds[i+1+at]
	}
	return -1
}

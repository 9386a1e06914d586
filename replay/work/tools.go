package work

import (
	"slices"
	"strings"
)

// tool says which uses of a program are checks.
type tool struct {
	// kind holds for every use, or with flags for those that have one of them.
	kind  Kind
	flags set
	// verbs gives the kinds of its subcommands.
	verbs map[string]Kind
	// tasks says that it runs the project's own tasks, whose names tell their kind.
	tasks bool
}

// scriptOptions are the options of task runners that take a value.
const scriptOptions = "-C -f -F -w -x -pl -P --prefix --filter --workspace --cwd --dir --directory --file --project --manifest-path " +
	"--package-path --project-dir -scheme -project -workspace -destination -configuration -sdk -derivedDataPath"

var (
	valuedOptions = setOf(scriptOptions)
	interpreters  = setOf("python py node tsx ts-node ruby php perl Rscript julia lua")
	// inquiries make a tool say something about itself or the project, and check nothing.
	inquiries = setOf("--help -h --version -version --collect-only --co --list --listTests --list-tests -list --dry-run --init " +
		"--showConfig --print-config --fixtures --markers")
	// chores are subcommands that check nothing, though the name of a check may follow them.
	chores = setOf("install i add remove rm uninstall update upgrade init create new info view show list ls why link help version " +
		"clean config cache rule format fmt codegen show-report show-trace open autoupdate")
	// silentTools print nothing when they pass.
	silentTools = setOf("go tsc tsgo vue-tsc eslint flake8 staticcheck shellcheck actionlint stylelint py_compile compileall " +
		"gcc g++ clang javac mix")
)

var tools = func() map[string]tool {
	table := map[string]tool{}
	always := func(kind Kind, programs, flags string) {
		for program := range strings.FieldsSeq(programs) {
			table[program] = tool{kind: kind, flags: setOf(flags)}
		}
	}
	always(Test, "pytest py.test unittest nose2 nosetests tox nox behave jest vitest mocha ava tap jasmine karma uvu wdio rspec cucumber "+
		"cucumber-js phpunit pest paratest behat codecept ctest gotestsum ginkgo bats prove busted Invoke-Pester", "")
	always(Lint, "eslint oxlint stylelint markdownlint markdownlint-cli2 svelte-check knip flake8 pylint mypy pyright basedpyright bandit "+
		"py_compile compileall golangci-lint staticcheck revive gosec govulncheck rubocop standardrb brakeman phpstan psalm phpcs "+
		"shellcheck hadolint yamllint actionlint tflint ansible-lint swiftlint ktlint detekt clang-tidy cppcheck hlint luacheck", "")
	always(Lint, "prettier black isort rustfmt clang-format pint", "--check --check-only --test --Werror")
	always(Build, "tsc tsgo vue-tsc webpack rollup esbuild tsup javac kotlinc rustc gcc g++ clang clang++ msbuild sphinx-build", "")
	always(Build, "cmake", "--build")

	by := func(programs, tests, lints, builds string) {
		verbs := map[string]Kind{}
		for kind, names := range map[Kind]string{Test: tests, Lint: lints, Build: builds} {
			for name := range strings.FieldsSeq(names) {
				verbs[name] = kind
			}
		}
		for program := range strings.FieldsSeq(programs) {
			table[program] = tool{verbs: verbs}
		}
	}
	by("go", "test", "vet", "build")
	by("cargo cross", "test t nextest tarpaulin llvm-cov", "clippy check", "build b")
	by("dotnet swift zig dart flutter stack cabal lein gleam meson forge ng sbt mill bazel bazelisk buck2 xcodebuild crystal helm",
		"test testOnly test-without-building spec", "analyze lint", "build compile")
	by("deno", "test", "lint check", "compile")
	by("mix rebar3", "test eunit ct", "credo dialyzer", "compile")
	by("dune", "test runtest", "", "build")
	by("mvn mvnw", "test verify integration-test", "checkstyle:check spotless:check", "compile test-compile package install")
	by("ruff ty pyrefly biome sqlfluff buf srb terraform tofu pre-commit prek", "", "check lint ci tc validate run", "")
	by("playwright rails artisan manage.py django-admin react-scripts", "test test:system", "", "build")
	by("cypress", "run", "", "")
	by("vite next nuxt nuxi astro mkdocs docker podman uv poetry", "", "lint check typecheck", "build")

	for program := range strings.FieldsSeq("npm pnpm yarn bun composer make gmake ninja just task mise rake gradle gradlew turbo nx lerna " +
		"hatch pdm poe invoke mage act") {
		table[program] = tool{tasks: true}
	}
	return table
}()

// check is a command that tests, lints or builds.
type check struct {
	kind Kind
	name string
	// unproven says that only a test runner's report in the output would make it a run of tests.
	unproven bool
	// broad says that it may run tests as well.
	broad bool
	scope Scope
	command
}

// checksOf gives the checks that a command runs. A task runner can be given several.
func checksOf(c command) []check {
	if slices.ContainsFunc(c.args, func(arg string) bool { return inquiries[arg] }) {
		return nil
	}
	one := func(kind Kind, name string) []check { return []check{{kind: kind, name: name, command: c}} }
	t, known := tools[c.program]
	words := operands(c.args)
	first := ""
	if len(words) > 0 {
		first = words[0]
	}
	switch {
	case interpreters[c.program] && slices.Contains(c.args, "--test"):
		return one(Test, c.program+" --test")
	case interpreters[c.program]:
		return scriptChecks(c, words)
	case !known && strings.ContainsAny(c.path, "/."):
		return fileChecks(c)
	case slices.Contains(c.args, "--no-run") && c.program == "cargo":
		return one(Build, "cargo test --no-run")
	case (first == "fmt" || first == "format") && slices.ContainsFunc(c.args, onlyVerifies):
		return one(Lint, c.program+" "+first)
	case t.kind == Build && slices.Contains(c.args, "--noEmit"):
		return one(Lint, c.program)
	case t.kind != "":
		if chores[first] || len(t.flags) > 0 && !slices.ContainsFunc(c.args, func(arg string) bool { return t.flags[arg] }) {
			return nil
		}
		return one(t.kind, c.program)
	case c.program == "act":
		return taskChecks(c, strings.Fields(c.option('j', "--job")))
	case t.tasks:
		return taskChecks(c, words)
	}
	// Only build systems take several goals, which `clean` tends to lead.
	if first == "clean" && len(words) > 1 {
		first = words[1]
	}
	if kind := t.verbs[first]; kind != "" {
		return []check{{kind: kind, name: c.program + " " + first, broad: strings.HasPrefix(c.program, "mvn"), command: c}}
	}
	return nil
}

func onlyVerifies(arg string) bool {
	return strings.HasPrefix(arg, "--check") || strings.HasPrefix(arg, "-check") ||
		arg == "--verify-no-changes" || arg == "--set-exit-if-changed"
}

// operands are the arguments that are neither options nor settings.
func operands(args []string) (words []string) {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		switch arg := args[i]; {
		case valuedOptions[arg]:
			i++
		case arg != "" && arg[0] != '-' && arg[0] != '+' && !strings.Contains(arg, "="):
			words = append(words, arg)
		}
	}
	return words
}

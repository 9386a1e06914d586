package work

import (
	"slices"
	"strings"
)

// wrapper is a program that runs the rest of its arguments.
type wrapper struct {
	// verbs are the subcommands that do so, if it has others.
	verbs set
	// valued are its options that take a value, and operands counts its own other arguments.
	valued   set
	operands int
}

var shells = setOf("bash sh zsh dash ksh fish pwsh powershell cmd nix-shell")

var wrappers = func() map[string]wrapper {
	table := map[string]wrapper{}
	add := func(programs, verbs, valued string, operands int) {
		for program := range strings.FieldsSeq(programs) {
			table[program] = wrapper{setOf(verbs), setOf(valued), operands}
		}
	}
	add("env sudo nice ionice nohup exec time stdbuf caffeinate xvfb-run winpty wsl xcrun rtk", "", "-u -n -C -s", 0)
	add("cross-env dotenv dotenvx c8 nyc corepack", "", "-e -f", 0)
	add("timeout gtimeout flock taskset", "", "-s -k -w", 1)
	add("ssh", "", "-i -p -o -l -F -J", 1)
	add("npx bunx pnpx uvx", "", "-p --package --from --with --python", 0)
	add("uv poetry pipenv pdm rye hatch pipx pixi conda mamba micromamba devbox doppler op coverage", "run",
		"--with --extra --group --python -p --project --directory --package --env-file -n --name -e -C --source", 0)
	add("bundle rbenv pyenv asdf mise opam", "exec x", "", 0)
	add("npm pnpm yarn bun composer", "exec dlx x", scriptOptions, 0)
	add("direnv", "exec", "", 1)
	add("rustup", "run", "", 1)
	add("nix", "develop shell", "", 0)
	add("docker podman docker-compose kubectl", "exec run",
		"-e --env -v --volume -w --workdir -u --user -p --name --network --platform -f --file --env-file --entrypoint --mount -n", 1)
	return table
}()

// programOf drops a program's folder, its version and an extension that only says how to start it.
func programOf(path string) string {
	name := path[strings.LastIndexAny(path, `/\`)+1:]
	if at := strings.IndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && startExtensions[name[dot:]] {
		name = name[:dot]
	}
	if strings.HasPrefix(name, "python") || name == "pypy3" {
		return "python"
	}
	return name
}

var startExtensions = setOf(".exe .cmd .bat .phar")

// unwrap takes off whatever only starts another command. If that is a shell, it returns the shell's script.
func unwrap(words []string) (command []string, script string) {
	for len(words) > 0 {
		program, args := programOf(words[0]), words[1:]
		w, wraps := wrappers[program]
		switch {
		case shells[program]:
			if at := slices.IndexFunc(args, takesScript); at >= 0 && at+1 < len(args) {
				return nil, strings.Join(args[at+1:], " ")
			}
			if len(args) == 0 || strings.HasPrefix(args[0], "-") {
				return words, ""
			}
			words = args
		case (program == "python" || program == "py") && slices.Contains(args[:min(len(args), 4)], "-m"):
			words = args[slices.Index(args, "-m")+1:]
		case wraps:
			inner, isWrapped := w.inner(args)
			if !isWrapped {
				return words, ""
			}
			if program == "ssh" {
				return nil, strings.Join(inner, " ")
			}
			words = inner
		default:
			return words, ""
		}
	}
	return nil, ""
}

func takesScript(option string) bool {
	short := len(option) <= 4 && strings.HasPrefix(option, "-") && strings.HasSuffix(option, "c")
	return short || option == "--run" || strings.EqualFold(option, "-Command") || strings.EqualFold(option, "/c")
}

func (w wrapper) inner(args []string) (command []string, isWrapped bool) {
	needsVerb, operands := len(w.verbs) > 0, w.operands
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case w.valued[arg]:
			i++
		case strings.HasPrefix(arg, "-"), strings.Contains(arg, "="), arg == "compose", strings.Contains(arg, "#"):
		case needsVerb && !w.verbs[arg]:
			return nil, false
		case needsVerb:
			needsVerb = false
		case operands > 0:
			operands--
		default:
			return args[i:], true
		}
	}
	return nil, false
}

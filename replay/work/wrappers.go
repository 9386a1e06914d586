package work

import (
	"path"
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
	// movers are the options that name the folder to run in, and remote says that its operand is a host or a container.
	movers set
	remote bool
}

var shells = setOf("bash sh zsh dash ksh fish pwsh powershell cmd nix-shell")

var wrappers = func() map[string]wrapper {
	table := map[string]wrapper{}
	add := func(programs, verbs, valued string, operands int) {
		for program := range strings.FieldsSeq(programs) {
			table[program] = wrapper{verbs: setOf(verbs), valued: setOf(valued), operands: operands}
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
	moves := func(programs, movers string, remote bool) {
		for program := range strings.FieldsSeq(programs) {
			w := table[program]
			w.movers, w.remote = setOf(movers), remote
			table[program] = w
		}
	}
	moves("env uv poetry pdm npm pnpm yarn bun composer", "-C --chdir --directory --prefix --cwd --dir", false)
	moves("docker podman docker-compose", "-w --workdir", true)
	moves("ssh kubectl", "", true)
	return table
}()

// programOf drops a program's folder, its version and an extension that only says how to start it.
func programOf(file string) string {
	name := file[strings.LastIndexAny(file, `/\`)+1:]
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
// It also says where that runs, if the wrapper was started in dir.
func unwrap(words []string, dir string) (command []string, script, folder string) {
	for len(words) > 0 {
		program, args := programOf(words[0]), words[1:]
		w, wraps := wrappers[program]
		switch {
		case shells[program]:
			if at := slices.IndexFunc(args, takesScript); at >= 0 && at+1 < len(args) {
				return nil, strings.Join(args[at+1:], " "), dir
			}
			if len(args) == 0 || strings.HasPrefix(args[0], "-") {
				return words, "", dir
			}
			words = args
		case (program == "python" || program == "py") && slices.Contains(args[:min(len(args), 4)], "-m"):
			words = args[slices.Index(args, "-m")+1:]
		case wraps:
			inner, moved := w.inner(args)
			if inner == nil {
				return words, "", dir
			}
			if dir = enter(dir, moved); program == "ssh" {
				return nil, strings.Join(inner, " "), dir
			}
			words = inner
		default:
			return words, "", dir
		}
	}
	return nil, "", dir
}

func takesScript(option string) bool {
	short := len(option) <= 4 && strings.HasPrefix(option, "-") && strings.HasSuffix(option, "c")
	return short || option == "--run" || strings.EqualFold(option, "-Command") || strings.EqualFold(option, "/c")
}

// inner finds the command that the wrapper runs, if it runs one, and the folder that it moves to.
func (w wrapper) inner(args []string) (command []string, dir string) {
	needsVerb, operands, host := len(w.verbs) > 0, w.operands, ""
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch option, value, hasValue := strings.Cut(arg, "="); {
		case w.movers[option] && hasValue:
			dir = value
		case w.movers[arg] && i+1 < len(args):
			i++
			dir = args[i]
		case w.valued[arg]:
			i++
		case strings.HasPrefix(arg, "-"), hasValue, arg == "compose", strings.Contains(arg, "#"):
		case needsVerb && !w.verbs[arg]:
			return nil, ""
		case needsVerb:
			needsVerb = false
		case operands > 0:
			operands--
			host = arg
		case w.remote:
			return args[i:], path.Join(host[strings.LastIndexByte(host, '/')+1:]+":", dir)
		default:
			return args[i:], dir
		}
	}
	return nil, ""
}

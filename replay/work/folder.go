package work

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

const (
	// maxFolder is far longer than a name, since folders that differ tend to start alike.
	maxFolder = 1024
	// andFolder joins the folders of commands that count as one run.
	andFolder = ", "
)

// Keeps says when a shell stays in the folder that a command left it in.
type Keeps string

// The ways to keep a folder. Without one, each command starts afresh.
const (
	KeepsAlways    Keeps = "always"
	KeepsOnSuccess Keeps = "on_success"
)

// slashed spells a path with forward slashes and a capital drive letter.
func slashed(dir string) string {
	dir = strings.ReplaceAll(strings.ReplaceAll(dir, `\ `, " "), `\`, "/")
	if hasDrive(dir) {
		return strings.ToUpper(dir[:1]) + dir[1:]
	}
	return dir
}

func hasDrive(dir string) bool { return len(dir) > 2 && isLetter(dir[0]) && dir[1:3] == ":/" }

// isRooted says that a path does not depend on the current folder. It may start with a home, a variable or a drive.
func isRooted(dir string) bool {
	return dir != "" && strings.ContainsAny(dir[:1], "/~$"+unknown) || hasDrive(dir+"/")
}

// enter is where a change to dir leads. The empty path is wherever one started.
// A host or a container is written as a folder whose name ends in a colon, and no change leaves it.
func enter(from, dir string) string {
	if dir = slashed(dir); !isRooted(dir) {
		dir = path.Join(from, dir)
	} else if host := strings.LastIndex(from+"/", ":/"); host > len("C") {
		dir = path.Join(from[:host+1], dir)
	}
	if dir = path.Clean(dir); dir == "." {
		return ""
	}
	return dir
}

// changeFolder follows cd, pushd and popd.
func (s *script) changeFolder(program string, args []string) {
	next := "~"
	if at := slices.IndexFunc(args, func(arg string) bool { return arg == "-" || !strings.HasPrefix(arg, "-") && arg != "/d" }); at >= 0 {
		next = args[at]
	}
	from := s.dir
	switch {
	case program == "popd" && len(s.pushed) > 0:
		s.dir, s.pushed = s.pushed[len(s.pushed)-1], slices.Clip(s.pushed[:len(s.pushed)-1])
	case program == "popd":
		s.dir = unknown
	case next == "-":
		s.dir = s.previous
	default:
		s.dir = enter(from, next)
	}
	if s.previous = from; program == "pushd" {
		s.pushed = append(s.pushed, from)
	}
}

// fullPath spells out a folder, given from the session's, so that all its spellings are one.
func (t *Tracker) fullPath(dir string) string {
	root := enter("", t.Root)
	dir = enter(root, dir)
	if first, rest, _ := strings.Cut(dir, "/"); first == "~" || first == "$HOME" {
		return path.Join(cmp.Or(homeOf(root), "~"), rest)
	}
	// Git Bash writes C:/src as /c/src.
	if hasDrive(root) && len(dir) > 2 && dir[0] == '/' && dir[2] == '/' {
		return slashed(dir[1:2] + ":" + dir[2:])
	}
	return dir
}

// homeOf is the home folder that dir is in, if it is in the usual place.
func homeOf(dir string) string {
	parts := strings.SplitN(dir, "/", 4)
	if len(parts) < 3 || parts[1] != "home" && parts[1] != "Users" {
		return ""
	}
	return strings.Join(parts[:3], "/")
}

// folderOf says where a run got to by a change to dir.
func (t *Tracker) folderOf(run Run, dir string) string {
	start := t.fullPath(run.Dir)
	// To enter the same folder again, a shell that was thought to be in it must have started afresh.
	if run.Carried && strings.HasSuffix(start, "/"+dir) {
		return start
	}
	return t.fullPath(enter(start, dir))
}

// stay notes where a run left a shell that keeps its folder.
func (t *Tracker) stay(run Run, s *script, result Return) {
	failed := !result.Exit.Known || result.Exit.Code != 0
	end := tail(result.Output, reportTail)
	switch {
	case run.Keeps == "", result.Exit.Running, run.Keeps == KeepsOnSuccess && failed:
	case strings.Contains(end, "Shell cwd was reset"):
		t.Dir = ""
	case !containsAny(end, "cd: ", "Set-Location"):
		t.Dir = strings.Clone(t.folderOf(run, s.dir))
	}
}

// Within writes a folder from root, if it is inside it.
func Within(root, dir string) string {
	root, dir = enter("", root), enter("", dir)
	if rest, inside := strings.CutPrefix(dir+"/", root+"/"); inside && root != "" {
		return strings.TrimSuffix(rest, "/")
	}
	return dir
}

// folders lists those of a scope. The session's own is the empty one.
func (s Scope) folders() []string {
	folders := strings.Split(s.Dir, andFolder)
	if at := slices.Index(folders, "."); at >= 0 {
		folders[at] = ""
	}
	return folders
}

// Parts lists the folders of a run that was in several, and is empty for any other.
func (s Scope) Parts() []string {
	if !strings.Contains(s.Dir, andFolder) {
		return nil
	}
	return s.folders()
}

func joinFolders(folders []string) string {
	slices.Sort(folders)
	if folders = slices.Compact(folders); len(folders) > 1 {
		folders[0] = cmp.Or(folders[0], ".")
	}
	return strings.Join(folders, andFolder)
}

// FullDir is the scope's folder as a path from the top, which is how redaction knows a home folder or a private name in it.
func (s Scope) FullDir(root string) string {
	if s.Dir == "" {
		return ""
	}
	folders := s.folders()
	for i, dir := range folders {
		folders[i] = enter(enter("", root), dir)
	}
	return joinFolders(folders)
}

// within undoes FullDir.
func (s Scope) within(root string) Scope {
	folders := s.folders()
	for i, dir := range folders {
		folders[i] = Within(root, dir)
	}
	s.Dir = joinFolders(folders)
	return s
}

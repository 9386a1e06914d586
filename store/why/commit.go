package why

import (
	"cmp"
	"database/sql"
	"regexp"
	"slices"
	"strings"
	"time"

	"turnfold/replay/project"
	"turnfold/store/db"
	"turnfold/store/disk"
)

const (
	// A shorter subject, such as "Fix tests", tells a commit only together with its time, or in a session that wrote its lines.
	tellingSubject = 16
	sameMoment     = 10 * time.Minute
	// With no folder to go by, a commit is looked for in the repositories that were worked in last.
	repositoriesAsked = 6
	shortestAsked     = 7
)

// A forge names the pull request in the commit that merges it.
var mergedRequest = regexp.MustCompile(`(?m)\A.*\(#(\d+)\)$|\AMerge pull request #(\d+)|^See merge request \S*!(\d+)$`)

func (f *finder) deliveries(link Link, condition string, args ...any) ([]lead, error) {
	query := leadColumns + `, step, ref, deliveries.name FROM deliveries CROSS JOIN sessions ON key = session
		WHERE ` + condition + leadOrder
	leads, err := db.Collect(f.tx.SQL, query, args, func(rows *sql.Rows, l *lead) error {
		l.link = link
		return rows.Scan(&l.doer, &l.listed, &l.project, &l.fed, &l.turn, &l.step, &l.ref, &l.name)
	})
	return f.visible(leads), err
}

func (f *finder) requestsEndingIn(ending string) ([]lead, error) {
	return f.deliveries(Opened, `ref > 'http' AND ref < 'httq' AND substr(ref, -length(?1)) = ?1`, ending)
}

func (f *finder) pullRequestLeads(address string) ([]lead, error) {
	leads, err := f.requestsEndingIn("/" + strings.TrimPrefix(address, "/"))
	// A number alone means nothing outside its repository.
	if strings.HasPrefix(address, "/") && f.Dir != "" && f.allowed == nil && disk.Worktree(f.Dir) != "" {
		return f.within(leads, f.projectAt(f.Dir)), err
	}
	return f.preferOwnProject(leads), err
}

// byHash matches hashes of any two lengths.
func (f *finder) byHash(hash string) ([]lead, error) {
	const condition = `ref >= substr(?1, 1, 4) AND ref < substr(?1, 1, 4) || 'g'
		AND substr(ref, 1, length(?1)) = substr(?1, 1, length(ref))`
	return f.deliveries(Committed, condition, hash)
}

// commitLeads asks git only about a commit that no session printed.
func (f *finder) commitLeads() ([]lead, error) {
	leads, err := f.byHash(f.Commit)
	if err != nil || len(leads) > 0 {
		return f.preferOwnProject(leads), err
	}
	folders, err := f.foldersToAsk()
	if err != nil {
		return nil, err
	}
	for _, folder := range folders {
		if made, found := readCommit(f.ctx, folder, f.Commit); found {
			return f.behind(made)
		}
	}
	return nil, nil
}

func (f *finder) foldersToAsk() ([]string, error) {
	if f.Dir != "" {
		return []string{f.Dir}, nil
	}
	if len(f.Commit) < shortestAsked || !hash.MatchString(f.Commit) {
		return nil, nil
	}
	const query = `SELECT root FROM places WHERE kind = ? AND machine = ''
		ORDER BY (SELECT max(key) FROM sessions WHERE place = places.id) DESC`
	roots, err := db.Collect(f.tx.SQL, query, db.Args(int(project.Repository)), db.ScanOne[string])
	roots = slices.DeleteFunc(roots, func(root string) bool { return !existsLocally(root + "/.git") })
	return roots[:min(len(roots), repositoriesAsked)], err
}

// behind finds what led to a commit by its hash, or else its message, or else its lines.
func (f *finder) behind(made commit) ([]lead, error) {
	leads, err := f.byHash(made.hash)
	if err != nil || len(leads) > 0 {
		return leads, err
	}
	writers, err := f.byLines(made)
	if err != nil {
		return nil, err
	}
	if leads, err = f.byMessage(made, writers); err != nil || len(leads) > 0 {
		f.note = "No session printed that hash, so this goes by the commit's message."
		return leads, err
	}
	if len(writers) > 0 {
		f.note = "No session made that commit, so this goes by the lines that it adds."
	}
	return writers, nil
}

// byMessage finds the commits that were rebased or squashed into one, and the pull request that it merged.
func (f *finder) byMessage(made commit, writers []lead) (leads []lead, err error) {
	label := f.projectAt(made.top)
	const inMessage = `ref NOT LIKE 'http%' AND deliveries.name > '' AND instr(?, rtrim(deliveries.name, '…'))`
	quoted, err := f.deliveries(CommittedBefore, inMessage, made.message)
	if err != nil {
		return nil, err
	}
	quoted = f.within(quoted, label)
	for line := range strings.Lines(made.message) {
		if closest, found := f.closestWithSubject(quoted, writers, strings.Trim(line, "*- \t\r\n"), made.authored); found {
			leads = appendNew(leads, closest)
		}
	}
	if number := mergedRequest.FindStringSubmatch(made.message); number != nil {
		requests, err := f.requestsEndingIn("/" + cmp.Or(number[1:]...))
		return appendNew(leads, f.within(requests, label)...), err
	}
	return leads, nil
}

// closestWithSubject goes by the author's date, which a rebase keeps.
func (f *finder) closestWithSubject(leads, writers []lead, subject string, authored time.Time) (closest lead, found bool) {
	var least time.Duration
	for _, l := range leads {
		start, cut := strings.CutSuffix(l.name, "…")
		if rest, starts := strings.CutPrefix(subject, start); !starts || !cut && rest != "" && !strings.HasPrefix(rest, " (#") {
			continue
		}
		hit := Hit{Step: l.step}
		doer, err := f.session(l.doer)
		if err == nil {
			hit.Turn, err = f.turn(doer, l.turn)
		}
		if err != nil || f.hidesSubject(l, doer, hit.Turn) {
			continue
		}
		apart := authored.Sub(time.UnixMilli(hit.At())).Abs()
		wrote := slices.ContainsFunc(writers, func(w lead) bool { return w.listed == l.listed })
		if (len(l.name) >= tellingSubject || wrote || apart < sameMoment) && (!found || apart < least) {
			closest, least, found = l, apart, true
		}
	}
	return closest, found
}

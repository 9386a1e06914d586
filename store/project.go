package store

import (
	"database/sql"
	"errors"
	"maps"
	"slices"

	"turnfold/replay/project"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// PlaceOf is what a session tells of its project: the repository that git's files named, or else a guess from its folder.
func PlaceOf(repository, dir, branch string) project.Place {
	if repository != "" {
		return project.At(repository)
	}
	return project.Guess(dir, branch)
}

// savedPlace is a row of places.
type savedPlace struct {
	id      int64
	project string
}

// whereabouts is all that decides a session's place.
type whereabouts struct {
	machine                 archive.Machine
	repository, dir, branch string
}

// savePlace returns the place of a draft's chat. A new one has no project until labelProjects has run.
func (b *Batch) savePlace(chat archive.Chat, d *Draft) (saved savedPlace, err error) {
	// The first answer stands, since the folder may be deleted or used again.
	if chat.Repository == "" && d.repository != "" {
		chat.Repository = d.repository
		if err := b.Archive.SetRepository(chat.Key, chat.Repository); err != nil {
			return saved, err
		}
	}
	at := whereabouts{chat.Machine, chat.Repository, d.builder.Summary.Dir, d.builder.Summary.Branch}
	if saved, known := b.savedPlaces[at]; known {
		return saved, nil
	}
	place := PlaceOf(at.repository, at.dir, at.branch)
	args := db.Args(place.Root, int(place.Kind), place.Hint, string(at.machine))
	err = b.SQL.Get(`SELECT id, project FROM places WHERE root = ? AND kind = ? AND hint = ? AND machine = ?`, args, &saved.id, &saved.project)
	if errors.Is(err, db.ErrNotFound) {
		b.placesChanged = true
		saved.id, err = b.SQL.Insert(`INSERT INTO places (root, kind, hint, machine, project) VALUES (?, ?, ?, ?, '')`, args...)
	}
	b.savedPlaces[at] = saved
	return saved, err
}

func (t *Tx) places(machine string) (map[project.Place]savedPlace, error) {
	places := map[project.Place]savedPlace{}
	const query = `SELECT root, kind, hint, id, project FROM places WHERE machine = ?`
	return places, t.SQL.Each(query, db.Args(machine), func(rows *sql.Rows) error {
		var place project.Place
		var saved savedPlace
		err := rows.Scan(&place.Root, &place.Kind, &place.Hint, &saved.id, &saved.project)
		places[place] = saved
		return err
	})
}

// labelProjects labels every place again, since a new one may be another's repository or namesake.
func (b *Batch) labelProjects() error {
	if !b.placesChanged {
		return nil
	}
	if err := b.SQL.Exec(`DELETE FROM places WHERE NOT EXISTS (SELECT 1 FROM sessions WHERE place = places.id)`); err != nil {
		return err
	}
	machines, err := b.machinesWithPlaces()
	if err != nil {
		return err
	}
	for _, machine := range machines {
		if err := b.labelPlaces(machine); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tx) machinesWithPlaces() ([]string, error) {
	return db.Collect(t.SQL, `SELECT DISTINCT machine FROM places`, nil, db.ScanOne[string])
}

// labelPlaces takes one machine's by themselves. Its clone of a repository then gets the same label, wherever that lies.
func (b *Batch) labelPlaces(machine string) error {
	places, err := b.places(machine)
	if err != nil {
		return err
	}
	for place, label := range project.Labels(slices.Collect(maps.Keys(places))) {
		saved := places[place]
		if saved.project == label {
			continue
		}
		b.listChanged = true
		if err := b.SQL.Exec(`UPDATE places SET project = ? WHERE id = ?`, label, saved.id); err != nil {
			return err
		}
		if err := b.SQL.Exec(`UPDATE sessions SET project = ?, revision = ? WHERE place = ?`, label, b.revision, saved.id); err != nil {
			return err
		}
	}
	return nil
}

// ProjectAt returns the label of the project that a place on this machine is in. It is db.ErrNotFound if that has no session.
func (t *Tx) ProjectAt(place project.Place) (string, error) {
	places, err := t.places("")
	if err != nil {
		return "", err
	}
	labels := project.Labels(append(slices.Collect(maps.Keys(places)), place))
	for known, saved := range places {
		if place.Root != "" && labels[known] == labels[place] {
			return saved.project, nil
		}
	}
	const elsewhere = `SELECT project FROM places WHERE machine <> '' AND project = nullif(?, '')`
	return db.First(t.SQL, elsewhere, db.Args(labels[place]), db.ScanOne[string])
}

// ProjectFolders lists the projects on a machine, in order and with slashes.
func (t *Tx) ProjectFolders(machine archive.Machine) ([]string, error) {
	places, err := t.places(string(machine))
	folders := make([]string, 0, len(places))
	for place := range places {
		folders = append(folders, place.Root)
	}
	slices.Sort(folders)
	return slices.Compact(folders), err
}

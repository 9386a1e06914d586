package store

import (
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
)

// Publisher is someone who may upload snapshots to this server.
type Publisher struct {
	ID      int64
	Name    string
	Created int64
	Links   int
}

// Publishers lists them by name.
func (v *View) Publishers() ([]Publisher, error) {
	return collect(v.transaction, `SELECT id, name, created, (SELECT count(*) FROM links WHERE publisher = publishers.id) FROM publishers ORDER BY name`,
		nil, func(rows *sql.Rows, p *Publisher) error { return rows.Scan(&p.ID, &p.Name, &p.Created, &p.Links) })
}

// PublisherWith returns the id of the publisher who holds the token.
func (v *View) PublisherWith(token string) (id int64, err error) {
	hash := sha256.Sum256([]byte(token))
	err = v.get(`SELECT id FROM publishers WHERE token_hash = ?`, args(hash[:]), &id)
	return id, err
}

// AddPublisher keeps only the token's hash.
func (b *Batch) AddPublisher(name, token string, now int64) error {
	hash := sha256.Sum256([]byte(token))
	err := b.get(`INSERT INTO publishers (name, token_hash, created) VALUES (?, ?, ?) ON CONFLICT DO NOTHING RETURNING id`, args(name, hash[:], now), new(int64))
	if errors.Is(err, ErrNotFound) {
		return &Refusal{fmt.Sprintf("there is a publisher named %q already", name)}
	}
	return err
}

// DeletePublisher withdraws a publisher's token. Their links stay.
func (b *Batch) DeletePublisher(name string) error {
	if err := b.get(`DELETE FROM publishers WHERE name = ? RETURNING id`, args(name), new(int64)); err != nil {
		return fmt.Errorf("publisher %q: %w", name, err)
	}
	return nil
}

// Refusal is a request that cannot be met, with a reason that is safe to show.
type Refusal struct{ Reason string }

func (r *Refusal) Error() string { return r.Reason }

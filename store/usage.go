package store

import (
	"database/sql"

	"turnfold/replay"
	"turnfold/store/db"
)

// Account is a session or a subagent with all that it spent, and what usage is grouped by.
type Account struct {
	Key int64
	// ID breaks ties, since keys depend on the order in which files were read.
	ID             string
	Project, Agent string
	// Machine is empty for this one.
	Machine string
	// At dates the entries that have no time of their own.
	At      int64
	Ledgers []replay.Ledger
}

// AccountsChangedSince returns those in scope that have changed since a revision.
func (t *Tx) AccountsChangedSince(revision int64) ([]*Account, error) {
	return t.accounts(`sessions.revision > ?2`, revision)
}

// Accounts returns those that have these keys.
func (t *Tx) Accounts(keys []int64) ([]*Account, error) {
	return t.accounts(`key IN (SELECT value FROM json_each(?2))`, db.JSON(keys))
}

func (t *Tx) accounts(where string, arg any) (accounts []*Account, err error) {
	// What a duplicate spent counts for the session that stands for it.
	query := `SELECT key, sessions.id, project, agent_name, machine, own_updated, iif(duplicate_of IS NULL, data, NULL)
		FROM ` + sessionLedgers + ` WHERE ` + where + ` AND ` + inScope
	err = t.SQL.Each(query, db.Args(t.cache.scope, arg), func(rows *sql.Rows) error {
		account := &Account{}
		var data sql.RawBytes
		if err := rows.Scan(&account.Key, &account.ID, &account.Project, &account.Agent, &account.Machine, &account.At, &data); err != nil {
			return err
		}
		// The join gives a session's parts one after another.
		if last := len(accounts) - 1; last >= 0 && accounts[last].Key == account.Key {
			account = accounts[last]
		} else {
			accounts = append(accounts, account)
		}
		if data == nil {
			return nil
		}
		account.Ledgers = append(account.Ledgers, replay.Ledger{})
		return unpackLedger(data, &account.Ledgers[len(account.Ledgers)-1])
	})
	return accounts, err
}

// ListRevision goes up whenever a session is added or removed, or gets a parent.
func (t *Tx) ListRevision() (int64, error) {
	return db.First(t.SQL, `SELECT list_revision FROM state`, nil, db.ScanOne[int64])
}

// Parents maps the key of each session in scope to its parent's or, if it has none, to itself.
func (t *Tx) Parents() (map[int64]int64, error) {
	all, err := db.Numbers(t.SQL, `SELECT group_concat(key) FROM sessions WHERE `+inScope, t.cache.scope)
	if err != nil {
		return nil, err
	}
	parents := make(map[int64]int64, len(all))
	for _, key := range all {
		parents[key] = key
	}
	return parents, t.SQL.Each(`SELECT key, parent_key FROM sessions WHERE parent_key IS NOT NULL`, nil, func(rows *sql.Rows) error {
		var key, parent int64
		err := rows.Scan(&key, &parent)
		if parents[key] != 0 && parents[parent] != 0 {
			parents[key] = parent
		}
		return err
	})
}

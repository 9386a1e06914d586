package store

import (
	"database/sql"
	"time"

	"turnfold/replay"
)

// Accounts returns the ledgers of the sessions that were active from since on,
// oldest first, so that an original comes before its copies.
func (v *View) Accounts(since time.Time) ([]replay.Account, error) {
	return collect(v.transaction, `SELECT project, own_updated, ledger FROM sessions JOIN builders ON session = key
		WHERE own_updated >= ?2 AND `+inScope+` ORDER BY own_updated, key`,
		args(v.store.scope, since.UnixMilli()), func(rows *sql.Rows, account *replay.Account) error {
			var ledger sql.RawBytes
			if err := rows.Scan(&account.Project, &account.At, &ledger); err != nil {
				return err
			}
			return unpack(ledger, &account.Ledger)
		})
}

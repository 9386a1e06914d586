package store

import (
	"database/sql"
	"errors"

	"turnfold/replay"
	"turnfold/store/db"
)

// sessionLedgers joins each session to every part of its ledger.
const sessionLedgers = `sessions CROSS JOIN ledgers ON ledgers.id >= key << 32 AND ledgers.id < (key + 1) << 32`

// unpackLedger leaves out a ledger that is damaged or waits to be rebuilt, so that one session spoils no total.
func unpackLedger(data []byte, ledger *replay.Ledger) error {
	err := unpack(data, ledger)
	if errors.Is(err, db.ErrDamaged) {
		*ledger = replay.Ledger{}
		return nil
	}
	return err
}

func scanLedger(rows *sql.Rows, ledger *replay.Ledger) error {
	var data sql.RawBytes
	if err := rows.Scan(&data); err != nil {
		return err
	}
	return unpackLedger(data, ledger)
}

// Ledgers returns the parts of the session's own ledger, the newest first.
func (t *Tx) Ledgers(session *Session) ([]replay.Ledger, error) {
	const query = `SELECT data FROM ` + sessionLedgers + ` WHERE key = ? ORDER BY ledgers.id <> key << 32, ledgers.id DESC`
	return db.Collect(t.SQL, query, db.Args(session.Key), scanLedger)
}

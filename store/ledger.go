package store

import (
	"database/sql"

	"turnfold/replay"
)

// sessionLedgers joins each session to every part of its ledger.
const sessionLedgers = `sessions CROSS JOIN ledgers ON ledgers.id >= key << 32 AND ledgers.id < (key + 1) << 32`

func (b *Batch) saveLedger(session int64, part int, ledger *replay.Ledger) error {
	data := pack(ledger)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.exec(`REPLACE INTO ledgers VALUES (? << 32 | ?, ?)`, session, part, data)
}

func scanLedger(rows *sql.Rows, ledger *replay.Ledger) error {
	var data sql.RawBytes
	if err := rows.Scan(&data); err != nil {
		return err
	}
	return unpack(data, ledger)
}

// Ledgers returns the parts of the session's own ledger, the newest first.
func (v *View) Ledgers(session *Session) ([]replay.Ledger, error) {
	return collect(v.transaction, `SELECT data FROM `+sessionLedgers+` WHERE key = ? ORDER BY ledgers.id <> key << 32, ledgers.id DESC`, args(session.key), scanLedger)
}

package db

import "fmt"

// Blob is scanned without the copy that database/sql makes of a []byte. The driver has made one already, which a test checks.
type Blob []byte

// Scan implements sql.Scanner.
func (b *Blob) Scan(value any) error {
	bytes, isBlob := value.([]byte)
	if !isBlob && value != nil {
		return fmt.Errorf("%w: %T in place of a blob", ErrDamaged, value)
	}
	*b = bytes
	return nil
}

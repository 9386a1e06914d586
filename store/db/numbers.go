package db

import (
	"database/sql"
	"fmt"
	"strconv"
	"strings"
)

// Numbers runs a query that joins integers with group_concat, which is far cheaper than a row for each. The list is never nil.
func Numbers(t *Tx, query string, args ...any) ([]int64, error) {
	var joined sql.NullString
	if err := t.Get(query, args, &joined); err != nil || !joined.Valid {
		return []int64{}, err
	}
	numbers := make([]int64, 0, strings.Count(joined.String, ",")+1)
	for field := range strings.SplitSeq(joined.String, ",") {
		number, err := strconv.ParseInt(field, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}

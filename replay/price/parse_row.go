package price

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"turnfold/replay"
)

// thousands is a number whose comma may or may not be a decimal one.
var thousands = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`)

func parseRow(cells, names []string) (model string, row Row, err error) {
	row.Rate = Rate{Unstated, Unstated, Unstated, Unstated, Unstated, Unstated}
	for i, cell := range cells {
		switch {
		case cell == "" || cell == "-":
		case isRemark(names[min(i, len(names)-1)]):
		case i >= len(names) || names[i] == "":
			return "", row, fmt.Errorf("%q is in no column; start a remark with #", cell)
		case names[i] == "model":
			model = Key(cell)
		default:
			if err := row.set(names[i], cell); err != nil {
				return "", row, fmt.Errorf("%s is %q; %w", names[i], cell, err)
			}
		}
	}
	switch {
	case model == "":
		err = errors.New("the model's name is missing")
	case row.Input == Unstated:
		err = fmt.Errorf("%s has no input price; write 0 if it is free", model)
	case row.Output == Unstated:
		err = fmt.Errorf("%s has no output price; write 0 if it is free", model)
	}
	return model, row, err
}

func isRemark(column string) bool {
	return strings.HasPrefix(column, "note") || strings.HasPrefix(column, "comment")
}

// prices lists the fields in the order of their columns.
func (r *Rate) prices() [6]*float64 {
	return [...]*float64{&r.Input, &r.Output, &r.CacheRead, &r.CacheWrite, &r.CacheWriteHour, &r.Search}
}

func (r *Row) set(column, cell string) (err error) {
	switch column {
	case "tier":
		if r.Tier = TierName(cell); strings.Trim(r.Tier, "abcdefghijklmnopqrstuvwxyz_") != "" {
			return errors.New("write a word such as fast")
		}
	case "above":
		r.Above, err = strconv.ParseInt(strings.NewReplacer("k", "000", "K", "000", ",", "").Replace(cell), 10, 64)
		if err != nil || r.Above != 0 && !slices.Contains(replay.ContextSteps, r.Above) {
			return fmt.Errorf("write one of %s", strings.Trim(fmt.Sprint(replay.ContextSteps), "[]"))
		}
	case "from":
		r.From, err = ParseDay(cell)
	default:
		price, err := parsePrice(cell)
		if at := slices.Index(columns, column); at > 0 {
			*r.prices()[at-1] = price
			return err
		}
		// Other columns may hold words, but a price or a tier was meant to count.
		if err == nil || usualFactors[TierName(cell)] > 0 {
			return fmt.Errorf("there is no such column, only %s and notes", strings.Join(columns, ", "))
		}
	}
	return err
}

// ParseDay reads a date for Row.From.
func ParseDay(date string) (int64, error) {
	day, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return 0, errors.New("write a date such as 2027-01-31")
	}
	return replay.DayOf(day.UnixMilli()), nil
}

func parsePrice(cell string) (float64, error) {
	number := strings.TrimSpace(strings.Trim(cell, "$"))
	if strings.Contains(number, ",") && thousands.MatchString(number) {
		return 0, fmt.Errorf("write %s or %s", strings.Replace(number, ",", ".", 1), strings.Replace(number, ",", "", 1))
	}
	price, err := strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64)
	if err != nil || !(price >= 0 && price < 1e9) {
		return 0, errors.New("write a price in USD, such as 1.25")
	}
	return price, nil
}

package query

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// MaxDays is the longest period that days: takes.
const MaxDays = 99999

var ago = regexp.MustCompile(`^(\d{1,5})(h|d|w|mo|y)$`)

// layouts are the ways to write a date in full, with the years, months and days that each lasts.
var layouts = []struct {
	layout              string
	years, months, days int
}{
	{"2006-1-2", 0, 0, 1}, {"2006/1/2", 0, 0, 1}, {"2006-1", 0, 1, 0}, {"2006/1", 0, 1, 0}, {"2006", 1, 0, 0},
}

// period is the time that a condition on a date asks for. After includes its date, and before does not.
func (c Condition) period(now time.Time) (Period, error) {
	if c.Key == Days {
		days, err := strconv.Atoi(c.Value)
		if err != nil || days < 1 || days > MaxDays {
			return Period{}, fmt.Errorf("days: takes a number from 1 to %d, and not %q", MaxDays, c.Value)
		}
		return Period{From: Midnight(now, 1-days)}, nil
	}
	span, known := readDate(c.Value, now)
	switch {
	case !known:
		const examples = "2026-08-25, 2026-08, friday, yesterday, last-month, 12h, 3d, 2w or 6mo"
		return span, fmt.Errorf("the date %q is not one like %s", c.Value, examples)
	case c.Key == After:
		return Period{From: span.From}, nil
	case c.Key == Before:
		return Period{Until: span.From}, nil
	case span.Until.IsZero():
		return dayOf(span.From, 0), nil
	}
	return span, nil
}

// readDate gives the hour, day, week, month or year that text names. A time ago, such as 3d, is a moment, and has no Until.
func readDate(text string, now time.Time) (Period, bool) {
	for _, l := range layouts {
		if date, err := time.Parse(l.layout, text); err == nil && date.Year() > 1 {
			year, month, day := date.Date()
			from, until := startOfDay(year, month, day, now), startOfDay(year+l.years, month+time.Month(l.months), day+l.days, now)
			return Period{from, until}, true
		}
	}
	for _, layout := range []string{"2006-1-2t15", "2006-1-2t15:04"} {
		if from, err := time.ParseInLocation(layout, text, now.Location()); err == nil && from.Year() > 1 {
			return Period{from, from.Add(time.Hour)}, true
		}
	}
	if match := ago.FindStringSubmatch(text); match != nil {
		n, _ := strconv.Atoi(match[1]) // it is five digits at most
		return Period{From: timeAgo(now, n, match[2])}, true
	}
	return namedDate(text, now)
}

func timeAgo(now time.Time, n int, unit string) time.Time {
	switch unit {
	case "h":
		return now.Add(-time.Duration(n) * time.Hour)
	case "d":
		return now.AddDate(0, 0, -n)
	case "w":
		return now.AddDate(0, 0, -7*n)
	case "y":
		n *= 12
	}
	// A month before 31 March is the last of February, and not 3 March.
	then := now.AddDate(0, -n, 0)
	if then.Day() != now.Day() {
		return then.AddDate(0, 0, -then.Day())
	}
	return then
}

// namedDate reads a weekday or a month as the latest that has begun.
func namedDate(name string, now time.Time) (Period, bool) {
	switch name {
	case "today":
		return dayOf(now, 0), true
	case "yesterday":
		return dayOf(now, -1), true
	case "this-week":
		return Week.Around(now), true
	case "last-week":
		return Week.Around(Midnight(now, -7)), true
	case "this-month":
		return Month.Around(now), true
	case "last-month":
		return Month.Around(Midnight(now, -now.Day())), true
	case "this-year":
		return Year.Around(now), true
	case "last-year":
		return Year.Around(Midnight(now, -now.YearDay())), true
	}
	names := func(full string) bool { return len(name) >= 3 && strings.HasPrefix(strings.ToLower(full), name) }
	for back := range 7 {
		if day := dayOf(now, -back); names(day.From.Weekday().String()) {
			return day, true
		}
	}
	for back := range time.Month(12) {
		if first := startOfDay(now.Year(), now.Month()-back, 1, now); names(first.Month().String()) {
			return Month.Around(first), true
		}
	}
	return Period{}, false
}

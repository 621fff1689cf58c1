package updates

import (
	"strconv"
	"strings"
	"time"
)

// Level is the size of a Period.
type Level int

// The levels of the tree, from the top.
const (
	Root Level = iota
	Year
	Month
	Day
	Hour
	Minute
	Second
)

// Path is where the tree lies below the base.
const Path = "update"

// layout spells the path of a Second. Each Level ends at its own place in it.
const layout = "/2006/Jan/02/15/04/05"

var layoutEnds = [...]int{0, 5, 9, 12, 15, 18, 21}

// Period is a collection in the tree. The zero Period is the root.
type Period struct {
	level Level
	start time.Time
}

// At returns the Period of some size that holds a time, as filed in UTC.
func At(level Level, t time.Time) Period {
	t = t.UTC()
	year, month, day := t.Date()
	fields := [...]int{year, int(month), day, t.Hour(), t.Minute(), t.Second()}
	copy(fields[level:], firstFields[level:])
	return Period{level, date(fields)}
}

// firstFields are the year, month, day, hour, minute and second at which the root starts.
var firstFields = [Second]int{1, 1, 1, 0, 0, 0}

func date(f [Second]int) time.Time {
	return time.Date(f[0], time.Month(f[1]), f[2], f[3], f[4], f[5], 0, time.UTC)
}

// ParsePeriod reads a path below the base, such as update/2008/Jan. It also takes numeric months,
// any letter case, unpadded numbers, "updates" and a final slash. It reports false for any other
// path, and for a time that does not exist.
func ParsePeriod(path string) (Period, bool) {
	top, rest, _ := strings.Cut(strings.TrimSuffix(path, "/"), "/")
	if !strings.EqualFold(strings.TrimSuffix(strings.ToLower(top), "s"), Path) {
		return Period{}, false
	}
	if rest == "" {
		return Period{}, !strings.HasSuffix(path, "//")
	}
	level, fields := Root, firstFields
	for segment := range strings.SplitSeq(rest, "/") {
		if level++; level > Second {
			return Period{}, false
		}
		n, err := strconv.ParseUint(segment, 10, 16)
		if err != nil && level == Month {
			var month time.Time
			month, err = time.Parse("Jan", segment)
			n = uint64(month.Month())
		}
		if err != nil {
			return Period{}, false
		}
		fields[level-1] = int(n)
	}
	t := date(fields)
	exists := fields == [...]int{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second()}
	return Period{level, t}, exists && t.Year() >= 1 && t.Year() <= 9999
}

// Level returns the size of p.
func (p Period) Level() Level { return p.level }

// Start returns the first second of p.
func (p Period) Start() time.Time { return p.start }

// End returns the first second after p.
func (p Period) End() time.Time {
	switch p.level {
	case Root:
		return p.start.AddDate(9999, 0, 0)
	case Year:
		return p.start.AddDate(1, 0, 0)
	case Month:
		return p.start.AddDate(0, 1, 0)
	}
	return p.start.Add([...]time.Duration{24 * time.Hour, time.Hour, time.Minute, time.Second}[p.level-Day])
}

// Path returns the path of p below the base, such as update/2008/Jan/01.
func (p Period) Path() string { return Path + p.start.Format(layout[:layoutEnds[p.level]]) }

// around returns the start and end of the period of this size that holds a time.
func (level Level) around(t time.Time) (start, end time.Time) {
	p := At(level, t)
	return p.Start(), p.End()
}

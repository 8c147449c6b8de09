package baseline

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

const (
	magic         = "zeroalloc-baseline"
	formatVersion = "1"
	columns       = "function, kind, class, expression, file, file of the root, sites under the call"
	none          = "-" // an empty column
)

var fingerprints = regexp.MustCompile(`^[0-9a-f]{8}(,[0-9a-f]{8})*$`)

func format(entries []Entry) []byte {
	var lines []string
	for _, e := range entries {
		lines = append(lines, e.line())
	}
	slices.Sort(lines)
	header := fmt.Sprintf("%s %s\n# Known findings, written by zeroalloc-lint -update-baseline.\n# Columns: %s.\n", magic, formatVersion, columns)
	return []byte(header + strings.Join(lines, ""))
}

func (e Entry) line() string {
	class := ""
	if finding.Allocations.Has(e.Kind) {
		class = e.class.String()
	}
	fields := []string{e.Func, e.Kind.String(), class, e.Expr, e.File, e.rootFile, strings.Join(e.sites, ",")}
	for i, field := range fields {
		fields[i] = cmp.Or(field, none)
	}
	return strings.Join(fields, "\t") + "\n"
}

// parse reads the text of a baseline. An error starts with the number of the line at fault.
func parse(text []byte) ([]Entry, error) {
	var entries []Entry
	number, started := 0, false
	for raw := range bytes.Lines(bytes.TrimPrefix(text, []byte("\uFEFF"))) {
		number++
		var err error
		switch line := strings.TrimSpace(string(raw)); {
		case !utf8.ValidString(line):
			err = errors.New("this is not UTF-8 text")
		case line == "" || line[0] == '#':
		case isConflictMarker(line):
			err = errors.New("unresolved merge conflict: keep the lines of both sides, then run -update-baseline")
		case !started:
			started, err = true, checkHeader(line)
		default:
			var e Entry
			e, err = parseEntry(line)
			e.Line = number
			entries = append(entries, e)
		}
		if err != nil {
			return nil, fmt.Errorf("%d: %w", number, err)
		}
	}
	if !started {
		return nil, fmt.Errorf("1: %w", checkHeader(""))
	}
	return entries, nil
}

func isConflictMarker(line string) bool {
	return slices.ContainsFunc([]string{"<<<<<<<", "=======", "|||||||", ">>>>>>>"}, func(marker string) bool {
		return strings.HasPrefix(line, marker)
	})
}

func checkHeader(line string) error {
	words := strings.Fields(line)
	if len(words) != 2 || words[0] != magic {
		return fmt.Errorf("this is not a baseline, which starts with %q", magic+" "+formatVersion)
	}
	if words[1] != formatVersion {
		return fmt.Errorf("this baseline has format %s, and this zeroalloc-lint reads format %s: upgrade zeroalloc-lint", words[1], formatVersion)
	}
	return nil
}

func parseEntry(line string) (Entry, error) {
	fields := strings.Split(line, "\t")
	if len(fields) != 7 {
		return Entry{}, fmt.Errorf("an entry has 7 columns with tabs between them (%s), and this has %d", columns, len(fields))
	}
	for i, field := range fields {
		if fields[i] = plain(field); fields[i] == none {
			fields[i] = ""
		}
	}
	e := Entry{Func: fields[0], Expr: fields[3], File: fields[4], rootFile: fields[5]}
	var ok bool
	if e.Kind, ok = finding.ParseKind(fields[1]); !ok || !finding.Waivable.Has(e.Kind) {
		return e, fmt.Errorf("%q is not a kind that a baseline can hold", fields[1])
	}
	if finding.Allocations.Has(e.Kind) {
		if e.class, ok = parseClass(fields[2]); !ok {
			return e, fmt.Errorf("%q is not a class: there are always, amortized, once and error", fields[2])
		}
	} else if fields[2] != "" {
		return e, fmt.Errorf("kind %s has no class, and this has %q", e.Kind, fields[2])
	}
	if e.File == "" {
		return e, errors.New("the entry names no file")
	}
	if sites := fields[6]; sites != "" {
		if !fingerprints.MatchString(sites) {
			return e, errors.New("the sites are damaged: each is 8 hexadecimal digits, with commas between them")
		}
		e.sites = slices.Sorted(strings.SplitSeq(sites, ","))
	}
	return e, nil
}

func parseClass(name string) (finding.Class, bool) {
	for c := finding.Always; c <= finding.OnError; c++ {
		if c.String() == name {
			return c, true
		}
	}
	return 0, false
}

// plain returns text as a column can hold it.
func plain(text string) string {
	return strings.Join(strings.Fields(strings.ToValidUTF8(text, "\uFFFD")), " ")
}

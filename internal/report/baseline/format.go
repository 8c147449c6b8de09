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
	formatVersion = "2"
	firstVersion  = "1" // its last column holds fingerprints of the sites under a call
	columns       = "function, kind, class, expression or callee, file, file of the root, type"
	none          = "-" // an empty column
	loop          = "loop"
	anyCaller     = ", any caller"
)

var (
	formNames    = []string{site: "site", library: "library", call: "call", target: "target"}
	fingerprints = regexp.MustCompile(`^[0-9a-f]{8}(,[0-9a-f]{8})*$`)
)

func format(entries []Entry) []byte {
	var lines []string
	for _, e := range entries {
		lines = append(lines, e.line())
	}
	slices.Sort(lines)
	header := fmt.Sprintf("%s %s\n# Known findings and the calls that lead to them, written by zeroalloc-lint -update-baseline.\n# Columns: %s.\n", magic, formatVersion, columns)
	return []byte(header + strings.Join(lines, ""))
}

func (e Entry) line() string {
	kind, class, form := "", "", formNames[e.form]
	if e.isFinding() {
		kind = e.Kind.String()
	}
	if e.isFinding() && finding.Allocations.Has(e.Kind) {
		class = e.class.String()
	} else if e.inLoop {
		class = loop
	}
	if e.anyCaller {
		form += anyCaller
	}
	fields := []string{e.Func, kind, class, e.Expr, e.File, e.rootFile, form}
	for i, field := range fields {
		fields[i] = cmp.Or(field, none)
	}
	return strings.Join(fields, "\t") + "\n"
}

// parse reads the text of a baseline. An error starts with the number of the line at fault.
func parse(text []byte) ([]Entry, error) {
	var entries []Entry
	number, version := 0, ""
	for raw := range bytes.Lines(bytes.TrimPrefix(text, []byte("\uFEFF"))) {
		number++
		var err error
		switch line := strings.TrimSpace(string(raw)); {
		case !utf8.ValidString(line):
			err = errors.New("this is not UTF-8 text")
		case line == "" || line[0] == '#':
		case isConflictMarker(line):
			err = errors.New("unresolved merge conflict: keep the lines of both sides, then run -update-baseline")
		case version == "":
			version, err = parseHeader(line)
		default:
			var e Entry
			e, err = parseEntry(line, version)
			e.Line = number
			entries = append(entries, e)
		}
		if err != nil {
			return nil, fmt.Errorf("%d: %w", number, err)
		}
	}
	if version == "" {
		_, err := parseHeader("")
		return nil, fmt.Errorf("1: %w", err)
	}
	return entries, nil
}

func isConflictMarker(line string) bool {
	return slices.ContainsFunc([]string{"<<<<<<<", "=======", "|||||||", ">>>>>>>"}, func(marker string) bool {
		return strings.HasPrefix(line, marker)
	})
}

func parseHeader(line string) (version string, err error) {
	words := strings.Fields(line)
	if len(words) != 2 || words[0] != magic {
		return "", fmt.Errorf("this is not a baseline, which starts with %q", magic+" "+formatVersion)
	}
	if words[1] != formatVersion && words[1] != firstVersion {
		return "", fmt.Errorf("this baseline has format %s, and this zeroalloc-lint reads formats %s and %s: upgrade zeroalloc-lint", words[1], firstVersion, formatVersion)
	}
	return words[1], nil
}

func parseEntry(line, version string) (Entry, error) {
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
	if e.File == "" {
		return e, errors.New("the entry names no file")
	}
	if err := e.setForm(fields[6], version); err != nil {
		return e, err
	}
	if e.isFinding() {
		err := e.setKind(fields[1], fields[2])
		return e, err
	}
	if e.inLoop = e.form == call && fields[2] == loop; fields[1] != "" || fields[2] != "" && !e.inLoop {
		return e, fmt.Errorf("a %s has no kind or class, and this has %q", formNames[e.form], cmp.Or(fields[1], fields[2]))
	}
	return e, nil
}

func (e *Entry) setForm(column, version string) error {
	if version == firstVersion {
		if e.anyCaller = true; column == "" {
			return nil
		}
		if e.form = library; !fingerprints.MatchString(column) {
			return errors.New("the sites are damaged: each is 8 hexadecimal digits, with commas between them")
		}
		return nil
	}
	var name string
	name, e.anyCaller = strings.CutSuffix(column, anyCaller)
	i := slices.Index(formNames, name)
	if i < 0 || e.anyCaller && form(i) > library {
		return fmt.Errorf("%q is not a type of entry: there are site, library, call and target", column)
	}
	e.form = form(i)
	return nil
}

func (e *Entry) setKind(kind, class string) error {
	var ok bool
	if e.Kind, ok = finding.ParseKind(kind); !ok || !finding.Waivable.Has(e.Kind) {
		return fmt.Errorf("%q is not a kind that a baseline can hold", kind)
	}
	if !finding.Allocations.Has(e.Kind) {
		if class != "" {
			return fmt.Errorf("kind %s has no class, and this has %q", e.Kind, class)
		}
	} else if e.class, ok = parseClass(class); !ok {
		return fmt.Errorf("%q is not a class: there are always, amortized, once and error", class)
	}
	return nil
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

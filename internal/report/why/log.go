package why

import (
	"path"
	"regexp"
	"strconv"
	"strings"
)

// A place is a position in the log. The go command replays a cached log with paths relative to wherever it
// first ran, so only the base name of a file is of use.
type place struct {
	file         string
	line, column int
}

// An escape is the compiler's account of one value that it puts on the heap.
type escape struct {
	place
	expr string
	hops []hop
}

// A hop is one step of the value's way to the heap.
type hop struct {
	place
	expr, reason string
}

var (
	escapeLine = regexp.MustCompile(`^(.+?\.go):(\d+):(\d+): (\S.*) escapes to heap(?: in .*)?:$`)
	detailAt   = regexp.MustCompile(`\.go:\d+:\d+:  `)
	hopLine    = regexp.MustCompile(`^ +from (.*) \(([^()]+)\) at (.+?\.go):(\d+):(\d+)$`)
)

// parseLog reads the output of a build with -gcflags=-m=2, and returns the escapes by import path.
// It skips all that it does not understand: the wording is not fixed between releases.
func parseLog(log string) map[string][]escape {
	escapes := map[string][]escape{}
	var pkg, dir string
	var open *escape
	for line := range strings.Lines(log) {
		line = strings.TrimRight(line, "\r\n")
		if heading, ok := strings.CutPrefix(line, "# "); ok {
			pkg, _, _ = strings.Cut(heading, " [")
			open = nil
		} else if strings.HasSuffix(line, ":") && strings.Contains(line, " escapes to heap") && !detailAt.MatchString(line) && escapeLine.MatchString(line) {
			m := escapeLine.FindStringSubmatch(line)
			var at place
			dir, at = parsePlace(m[1:4])
			escapes[pkg] = append(escapes[pkg], escape{place: at, expr: m[4]})
			open = &escapes[pkg][len(escapes[pkg])-1]
		} else if open != nil {
			if at := detailAt.FindStringIndex(line); at == nil {
				open = nil
			} else if m := hopLine.FindStringSubmatch(line[at[1]:]); m != nil {
				if hopDir, at := parsePlace(m[3:6]); hopDir == dir {
					open.hops = append(open.hops, hop{at, m[1], m[2]})
				}
			}
		}
	}
	return escapes
}

func parsePlace(fields []string) (dir string, at place) {
	dir, at.file = path.Split(strings.ReplaceAll(fields[0], `\`, "/"))
	at.line, _ = strconv.Atoi(fields[1])
	at.column, _ = strconv.Atoi(fields[2])
	return dir, at
}

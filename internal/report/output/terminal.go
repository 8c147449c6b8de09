package output

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// A colour is the parameter of an ANSI escape sequence.
type colour string

const (
	bold  colour = "1"
	faint colour = "2"
	red   colour = "1;31"
	green colour = "1;32"
	cyan  colour = "36"
)

func (o Options) paint(c colour, text string) string {
	if !o.Colour {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// excerpt quotes a finding's line, and underlines its expression.
func (o Options) excerpt(w io.Writer, line string, f finding.Finding) {
	const maxBytes = 300 // generated tables would flood the screen
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	if indent == len(line) || len(line) > maxBytes {
		return
	}
	start, end := min(max(f.Pos.Column-1, indent), len(line)), len(line)
	if f.End.Line == f.Pos.Line {
		end = min(max(f.End.Column-1, start), end)
	}
	number := fmt.Sprintf("%10d |", f.Pos.Line)
	fmt.Fprintf(w, "%s %s\n", o.paint(faint, number), oneLine(line[indent:]))
	fmt.Fprintf(w, "%s %s%s\n", o.paint(faint, fmt.Sprintf("%*s", len(number), "|")),
		strings.Repeat(" ", utf8.RuneCountInString(line[indent:start])),
		o.paint(red, strings.Repeat("^", max(utf8.RuneCountInString(line[start:end]), 1))))
}

package lsp

import (
	"go/token"
	"os"
	"slices"
	"strings"
	"unicode/utf16"
)

const byteOrderMark = "\uFEFF"

// A text is the content of a file, split into lines as the protocol counts them. An editor shows no
// byte order mark, so that is in no line.
type text struct {
	raw     string
	lines   []string // without their ends
	starts  []int    // the offset of each of those
	goLines []int    // the offset of each line as Go counts them: a lone CR ends none
}

func newText(raw string) *text {
	t := &text{raw: raw, goLines: []int{0}}
	for start := len(raw) - len(strings.TrimPrefix(raw, byteOrderMark)); ; {
		t.starts = append(t.starts, start)
		length := strings.IndexAny(raw[start:], "\r\n")
		if length < 0 {
			t.lines = append(t.lines, raw[start:])
			return t
		}
		t.lines = append(t.lines, raw[start:start+length])
		if start += length + 1; strings.HasPrefix(raw[start-1:], "\r\n") {
			start++
		}
		if raw[start-1] == '\n' {
			t.goLines = append(t.goLines, start)
		}
	}
}

// readText returns an empty text for a file that cannot be read, such as one that a line directive names.
func readText(path string) *text {
	raw, _ := os.ReadFile(path)
	return newText(string(raw))
}

func width(s string) (units int) {
	for _, r := range s {
		units += utf16.RuneLen(r)
	}
	return units
}

func (t *text) atOffset(offset int) position {
	after, _ := slices.BinarySearch(t.starts, offset+1)
	line := max(after-1, 0)
	return position{line, width(t.lines[line][:min(max(offset-t.starts[line], 0), len(t.lines[line]))])}
}

// offsetOf is the inverse of atOffset. A position past the end of a line or of the text means that end.
func (t *text) offsetOf(p position) int {
	if p.Line >= len(t.lines) {
		return len(t.raw)
	}
	line, units := max(p.Line, 0), 0
	for i, r := range t.lines[line] {
		if units += utf16.RuneLen(r); units > p.Character {
			return t.starts[line] + i
		}
	}
	return t.starts[line] + len(t.lines[line])
}

// span returns the range from pos to end, or without an end to that of the line. Without a column it
// starts after the indent.
func (t *text) span(pos, end token.Position) span {
	if pos.Line < 1 || pos.Line > len(t.goLines) {
		at := position{Line: max(pos.Line-1, 0)}
		return span{at, at}
	}
	start := t.atOffset(t.goLines[pos.Line-1] + max(pos.Column-1, 0))
	line := t.lines[start.Line]
	if pos.Column == 0 {
		start.Character = len(line) - len(strings.TrimLeft(line, " \t"))
	}
	if end.Line >= pos.Line && end.Line <= len(t.goLines) && end.Column > 0 {
		return span{start, t.atOffset(t.goLines[end.Line-1] + end.Column - 1)}
	}
	return span{start, position{start.Line, width(line)}}
}

// shows reports whether an editor shows the two texts alike.
func (t *text) shows(other *text) bool { return slices.Equal(t.lines, other.lines) }

// newline returns the end of the first line.
func (t *text) newline() string {
	if strings.HasPrefix(t.raw[t.starts[0]+len(t.lines[0]):], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// A shift says where the lines of a text are in a later version: those before the first change stay, and
// those after the last move together.
type shift struct{ firstChanged, firstMoved, by int }

func shiftBetween(from, to *text) shift {
	common, before, after := min(len(from.lines), len(to.lines)), 0, 0
	for before < common && from.lines[before] == to.lines[before] {
		before++
	}
	for after < common-before && from.lines[len(from.lines)-1-after] == to.lines[len(to.lines)-1-after] {
		after++
	}
	return shift{before, len(from.lines) - after, len(to.lines) - len(from.lines)}
}

// apply moves a span. One that starts among the changed lines stays where it was, and is not sure.
func (s shift) apply(at span) (_ span, sure bool) {
	switch {
	case at.Start.Line >= s.firstMoved:
		at.Start.Line += s.by
		at.End.Line += s.by
	case at.Start.Line >= s.firstChanged:
		return at, false
	}
	return at, true
}

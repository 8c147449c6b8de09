package output

import (
	"go/token"
	"os"
	"strings"
	"unicode/utf8"
)

// sourceLines holds the lines of the files read so far.
type sourceLines map[string][]string

// at returns the line of pos, or "" if it cannot be read.
func (s *sourceLines) at(pos token.Position) string {
	if *s == nil {
		*s = sourceLines{}
	}
	lines, ok := (*s)[pos.Filename]
	if !ok {
		text, _ := os.ReadFile(pos.Filename) // a line directive may name a file that is not there
		lines = strings.Split(string(text), "\n")
		(*s)[pos.Filename] = lines
	}
	if pos.Line < 1 || pos.Line > len(lines) {
		return ""
	}
	return strings.TrimRight(lines[pos.Line-1], " \t\r")
}

// runeColumn returns the column of pos in characters. Go counts it in bytes.
func (s *sourceLines) runeColumn(pos token.Position) int {
	line, before := s.at(pos), max(pos.Column-1, 0)
	if before > len(line) {
		return before + 1
	}
	return utf8.RuneCountInString(strings.TrimPrefix(line[:before], "\uFEFF")) + 1
}

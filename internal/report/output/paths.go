// Package output writes a report for people and for programs.
package output

import (
	"fmt"
	"go/token"
	"path/filepath"
)

// Paths spells file names for the reader. The user's own files are relative to Dir. Library files keep
// their absolute names, which an editor can open from anywhere.
type Paths struct {
	Dir string          // absolute
	Own map[string]bool // the directories of the user's packages
}

// Name returns a file's name, with forward slashes.
func (p Paths) Name(file string) string {
	if rel, err := filepath.Rel(p.Dir, file); err == nil && (filepath.IsLocal(rel) || p.Own[filepath.Dir(file)]) {
		file = rel
	}
	return filepath.ToSlash(file)
}

// place returns "path:line:col". Scripts rely on the column, so a whole line starts at 1.
func (p Paths) place(pos token.Position) string {
	return fmt.Sprintf("%s:%d", p.line(pos), max(pos.Column, 1))
}

func (p Paths) line(pos token.Position) string {
	return fmt.Sprintf("%s:%d", p.Name(pos.Filename), pos.Line)
}

package baseline

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Scope holds the absolute names of the files that a run checked, and of their directories.
type Scope map[string]bool

// Add records that a file was checked.
func (s Scope) Add(file string) { s[file], s[filepath.Dir(file)] = true, true }

// judged reports whether the run would have found e if it were still there. That takes its own file and its
// root's: other patterns, build tags, a target or the lack of -test can leave out either.
func (b *File) judged(e Entry, scope Scope) bool {
	return scope.settles(b.absolute(e.File)) && (e.rootFile == "" || scope.settles(b.absolute(e.rootFile)))
}

// settles reports whether a file was checked, or has been deleted. A file that is missing from a package
// outside the run may only have been renamed.
func (s Scope) settles(file string) bool {
	if s[file] {
		return true
	}
	if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	dir := filepath.Dir(file)
	if s[dir] {
		return true
	}
	others, err := os.ReadDir(dir)
	isGo := func(other fs.DirEntry) bool { return strings.HasSuffix(other.Name(), ".go") }
	return errors.Is(err, fs.ErrNotExist) || err == nil && !slices.ContainsFunc(others, isGo)
}

func (b *File) absolute(file string) string {
	if file = filepath.FromSlash(file); filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(filepath.Dir(b.Name), file)
}

package modules

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// find returns the directories that hold a go.mod, skipping those that "./..." skips.
func find(root string) ([]string, error) {
	var dirs []string
	// What a module above says of root itself does not count, since the user has asked for it.
	ignores := slices.DeleteFunc(ignoresAbove(root), func(i ignore) bool { return i.covers(root) })
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("looking for modules in %s: %w", root, err)
		} else if !entry.IsDir() {
			return nil
		}
		dir := filepath.Join(root, name)
		if name != "." && isSkipped(path.Base(name)) || slices.ContainsFunc(ignores, func(i ignore) bool { return i.covers(dir) }) {
			return fs.SkipDir
		}
		if holdsModule(dir) {
			dirs, ignores = append(dirs, dir), append(ignores, ignoresOf(dir)...)
		}
		return nil
	})
	if err == nil && len(dirs) == 0 {
		err = fmt.Errorf("there is no go.mod in or under %s", root)
	}
	slices.Sort(dirs)
	return dirs, err
}

func isSkipped(name string) bool {
	return name == "testdata" || name == "vendor" || name[0] == '.' || name[0] == '_'
}

func holdsModule(dir string) bool {
	info, err := os.Lstat(filepath.Join(dir, "go.mod"))
	return err == nil && !info.IsDir()
}

// An ignore is one path of an ignore directive in the go.mod of a directory.
type ignore struct{ module, path string }

// covers reports whether dir is ignored. A path starts at the module's root if it has "./", and else anywhere.
func (i ignore) covers(dir string) bool {
	rel, err := filepath.Rel(i.module, dir)
	if err != nil || !filepath.IsLocal(rel) {
		return false
	}
	enclose := func(name string) string { return "/" + strings.Trim(filepath.ToSlash(name), "/") + "/" }
	if name, rooted := strings.CutPrefix(i.path, "./"); rooted {
		return strings.HasPrefix(enclose(rel), enclose(name))
	}
	return strings.Contains(enclose(rel), enclose(i.path))
}

// ignoresOf returns nothing for a go.mod that cannot be read, which the go command will report.
func ignoresOf(module string) (ignores []ignore) {
	data, _ := os.ReadFile(filepath.Join(module, "go.mod"))
	file, err := modfile.ParseLax("go.mod", data, nil)
	if err != nil {
		return nil
	}
	for _, directive := range file.Ignore {
		ignores = append(ignores, ignore{module, directive.Path})
	}
	return ignores
}

// ignoresAbove returns the directives of the module that dir is a part of.
func ignoresAbove(dir string) []ignore {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if holdsModule(dir) {
			return ignoresOf(dir)
		}
	}
	return nil
}

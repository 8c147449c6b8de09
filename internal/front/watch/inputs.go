package watch

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

// Inputs says where the files lie that a check depends on. Names are absolute.
type Inputs struct {
	Trees []string // directories, whose source and module files count at any depth
	Files []string
}

// AddFiles adds those of some names that are not empty. They may be relative to dir.
func (in *Inputs) AddFiles(dir string, names ...string) {
	for _, name := range names {
		if name != "" {
			in.Files = append(in.Files, Resolve(dir, name))
		}
	}
}

// Holds reports whether a path is among the inputs.
func (in Inputs) Holds(path string) bool {
	return slices.Contains(in.Files, path) || slices.ContainsFunc(in.Trees, func(tree string) bool { return Within(tree, path) })
}

// Within reports whether path is dir or lies under it.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// ModuleOf returns the nearest directory at or above dir that holds a go.mod, or "".
func ModuleOf(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil && !info.IsDir() {
			return dir
		} else if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// InputsOf returns the module of a configuration, the others of its workspace, and their local replacements.
// It goes by the module files and not by a build, because it is needed most when nothing builds. What it
// cannot read it leaves out, for the check to report.
func InputsOf(ctx context.Context, c buildgraph.Config) Inputs {
	in := Inputs{Trees: []string{cmp.Or(ModuleOf(c.Dir), c.Dir)}}
	var env struct{ GOWORK string }
	var replaced []string
	if out, err := c.Go(ctx, "env", "-json", "GOWORK"); err == nil && json.Unmarshal(out, &env) == nil && filepath.IsAbs(env.GOWORK) {
		in.Files = []string{env.GOWORK, env.GOWORK + ".sum"}
		text, _ := os.ReadFile(env.GOWORK)
		if work, err := modfile.ParseWork(env.GOWORK, text, nil); err == nil {
			for _, use := range work.Use {
				in.Trees = append(in.Trees, Resolve(filepath.Dir(env.GOWORK), use.Path))
			}
			replaced = localReplacements(filepath.Dir(env.GOWORK), work.Replace)
		}
	}
	for _, dir := range in.Trees {
		text, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
		if mod, err := modfile.Parse("go.mod", text, nil); err == nil {
			replaced = append(replaced, localReplacements(dir, mod.Replace)...)
		}
	}
	in.Trees = append(in.Trees, replaced...)
	return in
}

func localReplacements(dir string, all []*modfile.Replace) (dirs []string) {
	for _, r := range all {
		if r.New.Version == "" {
			dirs = append(dirs, Resolve(dir, r.New.Path))
		}
	}
	return dirs
}

// Resolve returns the absolute form of a path that may be relative to dir.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// IsSource reports whether the go command compiles a file of this name.
func IsSource(path string) bool {
	name := filepath.Base(path)
	return filepath.Ext(name) == ".go" && !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "_") || buildgraph.IsOtherSource(name)
}

func isModuleFile(path string) bool {
	return slices.Contains([]string{"go.mod", "go.sum", "go.work", "go.work.sum", "modules.txt"}, filepath.Base(path))
}

// isSkipped reports whether a directory of this name is too unlikely to hold a package, for its usual size.
func isSkipped(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

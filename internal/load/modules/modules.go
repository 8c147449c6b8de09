// Package modules finds the builds that cover every module of a repository.
package modules

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

// Under returns configurations, made from base, that name every package of every module under base.Dir.
// The modules of a workspace share one, so that each is seen with its importers. A module that has no
// package for the target is left out.
func Under(ctx context.Context, base buildgraph.Config) ([]buildgraph.Config, error) {
	dirs, err := find(base.Dir)
	if err != nil {
		return nil, err
	}
	var configs []buildgraph.Config
	byWorkspace := map[string]int{}
	for _, dir := range dirs {
		c := base
		c.Dir = dir
		workspace, err := join(ctx, &c)
		var packages []byte
		if err == nil {
			packages, err = c.Go(ctx, slices.Concat([]string{"list", "-e", "-find"}, c.Flags, []string{"./..."})...)
		}
		if err != nil {
			return nil, fmt.Errorf("module in %s: %w", dir, err)
		}
		if len(packages) == 0 {
			continue
		}
		if i, ok := byWorkspace[workspace]; ok {
			configs[i].Patterns = append(configs[i].Patterns, filepath.Join(dir, "..."))
			continue
		}
		if workspace != "" {
			byWorkspace[workspace] = len(configs)
		}
		c.Patterns = []string{"./..."}
		configs = append(configs, c)
	}
	return configs, nil
}

// find returns the directories that hold a go.mod, skipping those that "./..." skips.
func find(root string) ([]string, error) {
	var dirs []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil:
			return fmt.Errorf("looking for modules in %s: %w", root, err)
		case name == ".":
		case entry.IsDir() && (base == "testdata" || base == "vendor" || base[0] == '.' || base[0] == '_'):
			return fs.SkipDir
		case !entry.IsDir() && base == "go.mod":
			dirs = append(dirs, filepath.Join(root, path.Dir(name)))
		}
		return nil
	})
	if err == nil && len(dirs) == 0 {
		err = fmt.Errorf("there is no go.mod in or under %s", root)
	}
	slices.Sort(dirs)
	return dirs, err
}

// join returns the go.work file that uses the module in c.Dir, or "". If a go.work applies there and does
// not use the module, the go command would refuse to build it, so join turns workspaces off in c.
func join(ctx context.Context, c *buildgraph.Config) (workspace string, err error) {
	out, err := c.Go(ctx, "env", "GOWORK")
	if workspace = strings.TrimSpace(string(out)); err != nil || workspace == "" || workspace == "off" {
		return "", err
	}
	self, err := os.Stat(c.Dir)
	if err != nil {
		return "", err
	}
	if out, err = c.Go(ctx, "list", "-m", "-f={{.Dir}}"); err != nil {
		return "", err
	}
	for line := range strings.Lines(string(out)) {
		if used, err := os.Stat(strings.TrimSuffix(line, "\n")); err == nil && os.SameFile(self, used) {
			return workspace, nil
		}
	}
	c.Env = append(slices.Clip(c.Env), "GOWORK=off")
	return "", nil
}

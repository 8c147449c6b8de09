// Package modules finds the builds that cover every module of a repository.
package modules

import (
	"context"
	"fmt"
	"os"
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

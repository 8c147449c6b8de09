package buildgraph

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// listed is one package in the output of go list.
type listed struct {
	ImportPath, Name, Dir, Export, BuildID     string
	Standard, DepOnly                          bool
	GoFiles, CgoFiles, CompiledGoFiles, SFiles []string
	HFiles, Imports, Match                     []string
	ImportMap                                  map[string]string
	Module                                     *struct {
		Path, Version, GoVersion, Dir, GoMod string
		Main                                 bool
	}
	Error *struct{ Pos, Err string }

	archive string // set by findArchives
}

const listedFields = "ImportPath,Name,Dir,Export,BuildID,Standard,DepOnly,GoFiles,CgoFiles,CompiledGoFiles," +
	"SFiles,HFiles,Imports,Match,ImportMap,Module,Error"

// list returns the packages with imports first, and makes any export data that is not in the build cache.
func list(ctx context.Context, c Config) ([]*listed, error) {
	args := []string{"list", "-e", "-export", "-compiled", "-deps", "-json=" + listedFields}
	if c.Tests {
		args = append(args, "-test")
	}
	out, warnings, err := c.run(ctx, slices.Concat(args, c.buildFlags(), []string{"--"}, c.Patterns))
	if err != nil {
		return nil, err
	}
	var all []*listed
	for dec := json.NewDecoder(bytes.NewReader(out)); ; {
		p := new(listed)
		if err := dec.Decode(p); err == io.EOF {
			break
		} else if err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		if p.Error != nil {
			return nil, packageError(p.ImportPath, p.Error.Pos, p.Error.Err)
		}
		all = append(all, p)
	}
	for line := range strings.Lines(warnings) {
		if pattern, ok := strings.CutSuffix(strings.TrimSpace(line), " matched no packages"); ok {
			return nil, fmt.Errorf("pattern %s matched no packages", strings.TrimPrefix(pattern, "go: warning: "))
		}
	}
	if len(all) == 0 {
		return nil, errors.New(cmp.Or(warnings, "no packages to check"))
	}
	return all, nil
}

func packageError(id, pos, cause string) error {
	cause = strings.TrimSpace(cause)
	if heading, rest, ok := strings.Cut(cause, "\n"); ok && strings.HasPrefix(heading, "# ") {
		return fmt.Errorf("package %s does not build:\n%s", id, rest)
	}
	if pos != "" {
		cause = pos + ": " + cause
	}
	return fmt.Errorf("cannot load %s: %s", id, cause)
}

// namedFiles is the import path of a package that is given as a list of files.
const namedFiles = "command-line-arguments"

func (p *listed) hasCode() bool { return p.path() != "unsafe" && len(p.GoFiles)+len(p.CgoFiles) > 0 }

// path returns the import path without the suffix that names a variant, as in "fmt [cmd/game]".
func (p *listed) path() string {
	path, _, _ := strings.Cut(p.ImportPath, " [")
	return path
}

// inDir returns the absolute paths of the files in some lists.
func (p *listed) inDir(names ...[]string) []string {
	paths := slices.Concat(names...)
	for i, name := range paths {
		if !filepath.IsAbs(name) {
			paths[i] = filepath.Join(p.Dir, name)
		}
	}
	return paths
}

func (p *listed) isVariant() bool { return p.path() != p.ImportPath }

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
		Path, Version, GoVersion, GoMod string
		Main                            bool
	}
	Error *struct{ Pos, Err string }
}

const listedFields = "ImportPath,Name,Dir,Export,BuildID,Standard,DepOnly,GoFiles,CgoFiles,CompiledGoFiles," +
	"SFiles,HFiles,Imports,Match,ImportMap,Module,Error"

// list compiles whatever is not in the build cache, and returns the packages with imports first.
func list(ctx context.Context, c Config) ([]*listed, error) {
	args := []string{"list", "-e", "-export", "-compiled", "-deps", "-buildvcs=false", "-json=" + listedFields}
	if c.Tests {
		args = append(args, "-test")
	}
	out, warnings, err := c.run(ctx, slices.Concat(args, c.Flags, []string{"--"}, c.Patterns))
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
			return nil, p.failure()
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

func (p *listed) failure() error {
	cause := strings.TrimSpace(p.Error.Err)
	if heading, rest, ok := strings.Cut(cause, "\n"); ok && strings.HasPrefix(heading, "# ") {
		return fmt.Errorf("package %s does not build:\n%s", p.ImportPath, rest)
	}
	if p.Error.Pos != "" {
		cause = p.Error.Pos + ": " + cause
	}
	return fmt.Errorf("cannot load %s: %s", p.ImportPath, cause)
}

// archive returns the file that holds the package's compiled code. Up to Go 1.27 that is the file
// that go list names as its export data.
func (p *listed) archive() string { return p.Export }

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

package buildgraph

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Config says which packages to load, and how they are built.
type Config struct {
	Dir      string   // where the go command runs; "" is the current directory
	Patterns []string // as for go build
	Flags    []string // build flags, such as -tags=debug
	Env      []string // added to the environment of the process
	Tests    bool     // also load each package as go test compiles it
}

// Go runs the go command and returns its standard output.
func (c Config) Go(args ...string) ([]byte, error) {
	out, _, err := c.run(args)
	return out, err
}

func (c Config) run(args []string) (stdout []byte, stderr string, err error) {
	cmd := exec.Command("go", args...)
	cmd.Dir = c.Dir
	cmd.Env = append(cmd.Environ(), c.Env...)
	var messages strings.Builder
	cmd.Stderr = &messages
	stdout, err = cmd.Output()
	stderr = strings.TrimSpace(messages.String())
	if _, exited := errors.AsType[*exec.ExitError](err); exited && stderr != "" {
		return nil, "", errors.New(stderr)
	} else if err != nil {
		return nil, "", fmt.Errorf("running go %s: %w", args[0], err)
	}
	return stdout, stderr, nil
}

// listed is one package in the output of go list.
type listed struct {
	ImportPath, Name, Dir, Export, ForTest     string
	Standard, DepOnly                          bool
	GoFiles, CgoFiles, CompiledGoFiles, SFiles []string
	HFiles, Imports, Match                     []string
	ImportMap                                  map[string]string
	Module                                     *struct {
		Path, Version, GoVersion string
		Main                     bool
	}
	Error *struct{ Pos, Err string }
}

const listedFields = "ImportPath,Name,Dir,Export,ForTest,Standard,DepOnly,GoFiles,CgoFiles,CompiledGoFiles," +
	"SFiles,HFiles,Imports,Match,ImportMap,Module,Error"

// list compiles whatever is not in the build cache, and returns the packages with imports first.
func list(c Config) ([]*listed, error) {
	if c.Dir != "" {
		if _, err := os.Stat(c.Dir); err != nil {
			return nil, err
		}
	}
	args := []string{"list", "-e", "-export", "-compiled", "-deps", "-buildvcs=false", "-json=" + listedFields}
	if c.Tests {
		args = append(args, "-test")
	}
	out, warnings, err := c.run(slices.Concat(args, c.Flags, []string{"--"}, c.Patterns))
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

func (p *listed) isVariant() bool { return p.path() != p.ImportPath }

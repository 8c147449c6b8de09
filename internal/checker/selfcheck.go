package checker

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

//go:embed testdata/selfcheck.go
var knownProgram string

// A SelfCheck decides whether to trust a Go release that we have not tested, by checking a program whose
// verdicts are known. It is safe for concurrent use.
type SelfCheck struct {
	Note func(string) // told once of each release that passes

	mu       sync.Mutex
	outcomes map[buildgraph.Toolchain]error
}

// Guard calls check with c. If the release is refused as untested and then passes the self-check, it calls
// check again with a configuration that allows it. On a tested release it costs nothing.
func (s *SelfCheck) Guard(ctx context.Context, c buildgraph.Config, check func(buildgraph.Config) error) error {
	err := check(c)
	untested, ok := errors.AsType[*buildgraph.UntestedError](err)
	if !ok {
		return err
	}
	c.AllowUntested = true
	if err := s.admit(ctx, c, untested); err != nil {
		return err
	}
	return check(c)
}

func (s *SelfCheck) admit(ctx context.Context, c buildgraph.Config, untested *buildgraph.UntestedError) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err, ok := s.outcomes[untested.Toolchain]; ok {
		return err
	}
	c.Flags = append(slices.Clip(c.Flags), "-gcflags=all=") // the verdicts are those of optimized code
	err := checkKnownProgram(ctx, c, knownProgram)
	switch {
	case ctx.Err() != nil:
		return err
	case err != nil:
		err = fmt.Errorf("%v, and the self-check fails on it (%w): upgrade zeroalloc-lint", untested, err)
	default:
		s.Note(fmt.Sprintf("%v; the self-check passes on it, so the check goes on", untested))
	}
	if s.outcomes == nil {
		s.outcomes = map[buildgraph.Toolchain]error{}
	}
	s.outcomes[untested.Toolchain] = err
	return err
}

// checkKnownProgram returns an error unless the findings in a program are those of its "// want" comments.
// It names the program as a file and stays in c.Dir, so that the go command picks the user's toolchain.
func checkKnownProgram(ctx context.Context, c buildgraph.Config, program string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	dir, err := os.MkdirTemp("", "zeroalloc")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "selfcheck.go")
	if err := os.WriteFile(file, []byte(program), 0o666); err != nil {
		return err
	}
	c.Patterns, c.Tests = []string{file}, false
	result, err := Check(ctx, Options{Config: c})
	if err != nil {
		return err
	}

	found := map[int][]string{}
	for _, f := range result.Findings {
		if filepath.Base(f.Pos.Filename) != filepath.Base(file) {
			return fmt.Errorf("it finds %s at %s", f.Kind, f.Pos)
		}
		found[f.Pos.Line] = append(found[f.Pos.Line], f.Kind.String())
	}
	for i, line := range strings.Split(program, "\n") {
		code, want, _ := strings.Cut(line, "// want ")
		if got, want := slices.Compact(found[i+1]), strings.Fields(want); !slices.Equal(got, want) {
			return fmt.Errorf("it finds %v in place of %v at `%s`", got, want, strings.TrimSpace(code))
		}
	}
	return nil
}

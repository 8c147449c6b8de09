// Package loadtest loads a program for the tests of an analysis, with the answers that its comments expect.
package loadtest

import (
	"go/token"
	"slices"
	"strings"
	"testing"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A Fixture is a program, with its one given package.
type Fixture struct {
	*program.Program
	Pkg *source.Package
}

// Load builds and loads one package.
func Load(tb testing.TB, pattern string) Fixture {
	tb.Helper()
	builds, err := buildgraph.Load(tb.Context(), buildgraph.Config{Patterns: []string{pattern}})
	if err != nil {
		tb.Fatal(err)
	}
	code, err := machine.Load(builds[0], nil)
	if err != nil {
		tb.Fatal(err)
	}
	prog := &program.Program{Source: source.NewProgram(builds[0], nil), Code: code}
	tb.Cleanup(func() {
		if err := prog.Err(); err != nil {
			tb.Error(err)
		}
	})
	return Fixture{prog, prog.Source.Packages[slices.IndexFunc(prog.Source.Packages, func(pkg *source.Package) bool { return pkg.Given })]}
}

// An Expectation is an instruction on a line that ends in "// is: answer".
type Expectation struct {
	Instr  ir.Instruction
	Pos    token.Position
	Answer string
}

// Expectations returns the first instruction that passes a test on each such line, and fails if a line has none.
func (f Fixture) Expectations(tb testing.TB, counts func(ir.Instruction) bool) (all []Expectation) {
	tb.Helper()
	for _, file := range f.Pkg.Compiled {
		for i, line := range strings.Split(string(f.Pkg.Text(file)), "\n") {
			_, answer, ok := strings.Cut(line, "// is: ")
			if !ok {
				continue
			}
			e := Expectation{Pos: token.Position{Filename: file, Line: i + 1}, Answer: strings.TrimSpace(answer)}
			for _, fn := range f.Pkg.Funcs() {
				for instr := range source.Instructions(fn) {
					if syntax := source.Syntax(instr); e.Instr == nil && syntax != nil && counts(instr) {
						if at := f.Source.Position(syntax.Pos()); at.Filename == file && at.Line == e.Pos.Line {
							e.Instr = instr
						}
					}
				}
			}
			if all = append(all, e); e.Instr == nil {
				tb.Fatalf("%s: nothing here can be asked about", e.Pos)
			}
		}
	}
	if len(all) == 0 {
		tb.Fatal("the fixture expects nothing")
	}
	return all
}

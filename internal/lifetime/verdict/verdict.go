// Package verdict turns what the lifetime analyses find into findings: one of a kind for a line, less
// those that are waived.
package verdict

import (
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/policy"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A List collects findings.
type List struct {
	prog     *program.Program
	policy   *policy.Policy
	findings []finding.Finding
	reported map[line]bool // false if it is waived
}

type line struct {
	file   string
	number int
	kind   finding.Kind
}

// NewList returns an empty list.
func NewList(prog *program.Program, pol *policy.Policy) *List {
	return &List{prog: prog, policy: pol, reported: map[line]bool{}}
}

// Result returns the findings, and the number that were only ever waived.
func (l *List) Result() (findings []finding.Finding, waived int) {
	return l.findings, len(l.reported) - len(l.findings)
}

// Add reports a finding at an instruction, unless its line has one of that kind or it is waived, there or
// by a caller. It calls describe only if the finding is new.
func (l *List) Add(kind finding.Kind, at ir.Instruction, waivedAbove bool, describe func() finding.Finding) {
	from, to := extent(at)
	pos := l.prog.Source.Position(from)
	key := line{pos.Filename, pos.Line, kind}
	if l.reported[key] {
		return
	}
	if l.reported[key] = !waivedAbove && !l.Waives(kind, at); !l.reported[key] {
		return
	}
	f := describe()
	f.Kind, f.Pos, f.End = kind, pos, l.prog.Source.Position(to)
	f.Func, f.Expr = source.Name(at.Parent()), Quote(at)
	l.findings = append(l.findings, f)
}

// Waives reports whether an allow for a kind covers an instruction.
func (l *List) Waives(kind finding.Kind, at ir.Instruction) bool {
	pkg := l.prog.Source.PackageOf(at.Parent())
	return pkg != nil && !pkg.Standard && l.policy.Allows(pkg, l.Position(at)).Has(kind)
}

// CanHold reports whether a finding may be placed at an instruction.
func (l *List) CanHold(at ir.Instruction) bool {
	if at == nil || syntax(at) == nil || source.IsWrapper(at.Parent()) {
		return false
	}
	pkg := l.prog.Source.PackageOf(at.Parent())
	return pkg != nil && l.prog.IsOwn(pkg.Package)
}

// Position returns where an instruction is.
func (l *List) Position(at ir.Instruction) token.Position {
	from, _ := extent(at)
	return l.prog.Source.Position(from)
}

// Line returns "file.go:12" for an instruction.
func (l *List) Line(at ir.Instruction) string {
	pos := l.Position(at)
	return fmt.Sprintf("%s:%d", filepath.Base(pos.Filename), pos.Line)
}

// Step returns a line of a trace. The format's first verb is for the instruction's source.
func (l *List) Step(at ir.Instruction, format string, args ...any) finding.Step {
	return finding.Step{Pos: l.Position(at), Text: fmt.Sprintf(format, append([]any{Quote(at)}, args...)...)}
}

// Quote returns the source of an instruction, for a message.
func Quote(at ir.Instruction) string {
	switch n := syntax(at).(type) {
	case nil:
		return source.Label(at.Parent())
	case *ast.ReturnStmt:
		if len(n.Results) == 0 {
			return "return"
		}
	}
	return source.Quote(syntax(at))
}

// A Case is one case of a select statement, as a place for a finding.
type Case struct {
	*ir.Select
	State *ir.SelectState
}

func syntax(at ir.Instruction) ast.Node {
	one, ok := at.(Case)
	if !ok {
		return source.Syntax(at)
	}
	if choice, ok := source.Syntax(one.Select).(*ast.SelectStmt); ok {
		for _, clause := range choice.Body.List {
			if clause.Pos() <= one.State.Pos && one.State.Pos < clause.End() {
				return clause.(*ast.CommClause).Comm
			}
		}
	}
	return source.Syntax(one.Select)
}

func extent(at ir.Instruction) (from, to token.Pos) {
	if n := syntax(at); n != nil {
		return source.Extent(n)
	}
	return at.Parent().Pos(), at.Parent().Pos()
}

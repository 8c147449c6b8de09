package walk

import (
	"go/ast"
	"go/token"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A lineIndex lists the instructions of a function by the lines that their source covers. The machine
// code has lines but no columns, and an expression that spans several may land on any of them.
type lineIndex struct {
	byLine map[int][]ir.Instruction
	defers []*ir.Defer
	calls  []*ir.Call // other than of built-in functions
}

func (w *Walker) linesOf(fn *ir.Function) *lineIndex {
	if idx := w.lines[fn]; idx != nil {
		return idx
	}
	idx := &lineIndex{byLine: map[int][]ir.Instruction{}}
	w.lines[fn] = idx
	for instr := range source.Instructions(fn) {
		switch instr := instr.(type) {
		case *ir.Defer:
			idx.defers = append(idx.defers, instr)
		case *ir.Call:
			if source.Builtin(&instr.Call) == "" {
				idx.calls = append(idx.calls, instr)
			}
		case *ir.Jump, *ir.Phi, *ir.If, *ir.Extract, *ir.Load, *ir.FieldAddr, *ir.IndexAddr:
			continue // they never call, and say nothing that their neighbours do not
		}
		from, to := w.prog.Source.Span(instr)
		for line := from; line <= to && from > 0; line++ {
			idx.byLine[line] = append(idx.byLine[line], instr)
		}
	}
	return idx
}

// on returns the instructions on a line that pass a test.
func (idx *lineIndex) on(line int, test func(ir.Instruction) bool) []ir.Instruction {
	var found []ir.Instruction
	for _, instr := range idx.byLine[line] {
		if test(instr) {
			found = append(found, instr)
		}
	}
	return found
}

// callLine returns the line that the compiler gives to a call: that of its opening parenthesis.
func (w *Walker) callLine(instr ir.Instruction) int {
	syntax := source.Syntax(instr)
	if stmt, ok := syntax.(*ast.DeferStmt); ok {
		syntax = stmt.Call
	}
	if call, ok := syntax.(*ast.CallExpr); ok {
		return w.prog.Source.Position(call.Lparen).Line
	}
	from, _ := w.prog.Source.Span(instr)
	return from
}

// nearest keeps the calls that open on a line, if there are any: in a chain of calls, each covers the
// lines of those before it.
func (w *Walker) nearest(calls []ir.Instruction, line int) []ir.Instruction {
	elsewhere := func(call ir.Instruction) bool { return w.callLine(call) != line }
	if exact := slices.DeleteFunc(slices.Clone(calls), elsewhere); len(exact) > 0 {
		return exact
	}
	return calls
}

// position returns where an item is reported: at its expression, or at the first part of that which is on
// the line where the machine code has it.
func (w *Walker) position(it *item) (start, end token.Position) {
	src := w.prog.Source
	switch {
	case it.syntax != nil:
		from, to := source.Extent(it.syntax)
		start, end = src.Position(from), src.Position(to)
		if it.line == 0 || it.line == start.Line {
			return start, end
		}
		for part := range ast.Preorder(it.syntax) {
			if at := src.Position(part.Pos()); at.Line == it.line {
				return at, end
			}
		}
	case it.pos.IsValid():
		return src.Position(it.pos), end
	case it.in.env != nil:
		start = src.Position(it.in.env.Fn.Pos())
		if it.in.env.Fn.Source() != nil {
			start = src.Position(it.in.env.Fn.Source().Pos())
		}
	default:
		start.Filename = w.prog.FileOf(it.in.frame.Of)
	}
	return token.Position{Filename: start.Filename, Line: max(it.line, 1), Column: 1}, token.Position{}
}

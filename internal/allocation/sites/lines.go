package sites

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
	unseen []ir.Instruction // defers and sends, which run code that no call in the machine code leads to
}

// maxLineIndexes is how many are kept for the other contexts of their functions.
const maxLineIndexes = 2048

func (x *Expander) linesOf(fn *ir.Function) *lineIndex {
	if idx := x.lines[fn]; idx != nil {
		return idx
	}
	if len(x.lines) == maxLineIndexes {
		clear(x.lines)
	}
	idx := &lineIndex{byLine: map[int][]ir.Instruction{}}
	x.lines[fn] = idx
	for instr := range source.Instructions(fn) {
		switch instr := instr.(type) {
		case *ir.Defer:
			if source.Builtin(&instr.Call) == "" {
				idx.unseen = append(idx.unseen, instr)
			}
		case *ir.Send, *ir.Select:
			if len(sentBy(instr)) > 0 && x.Prog.Source.PackageOf(fn).Tier() != source.Standard {
				idx.unseen = append(idx.unseen, instr)
			}
		case *ir.Jump, *ir.Phi, *ir.If, *ir.Extract, *ir.Load, *ir.FieldAddr, *ir.IndexAddr:
			continue // they never call, and say nothing that their neighbours do not
		}
		from, to := x.Prog.Source.Span(instr)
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
func (x *Expander) callLine(instr ir.Instruction) int {
	syntax := source.Syntax(instr)
	if stmt, ok := syntax.(*ast.DeferStmt); ok {
		syntax = stmt.Call
	}
	if call, ok := syntax.(*ast.CallExpr); ok {
		return x.Prog.Source.Position(call.Lparen).Line
	}
	from, _ := x.Prog.Source.Span(instr)
	return from
}

// nearest keeps the calls that open on a line, if there are any: in a chain of calls, each covers the
// lines of those before it.
func (x *Expander) nearest(calls []ir.Instruction, line int) []ir.Instruction {
	elsewhere := func(call ir.Instruction) bool { return x.callLine(call) != line }
	if exact := slices.DeleteFunc(slices.Clone(calls), elsewhere); len(exact) > 0 {
		return exact
	}
	return calls
}

// Position returns where an item is reported: at its expression, or at the first part of that which is on
// the line where the machine code has it.
func (x *Expander) Position(it *Item) (start, end token.Position) {
	src := x.Prog.Source
	switch {
	case it.Syntax != nil:
		from, to := source.Extent(it.Syntax)
		start, end = src.Position(from), src.Position(to)
		if it.Line == 0 || it.Line == start.Line {
			return start, end
		}
		for part := range ast.Preorder(it.Syntax) {
			if at := src.Position(part.Pos()); at.Line == it.Line {
				return at, end
			}
		}
	case it.Pos.IsValid():
		return src.Position(it.Pos), end
	case it.In.Func != nil:
		start = src.Position(it.In.Source().Pos())
		if it.In.Source().Source() != nil {
			start = src.Position(it.In.Source().Source().Pos())
		}
	default:
		start.Filename = x.Prog.FileOf(it.In.Body.Of)
	}
	return token.Position{Filename: start.Filename, Line: max(it.Line, 1), Column: 1}, token.Position{}
}

package sites

import (
	"go/types"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// likelihood ranks the instructions that a call may be for. It decides the wording, not the verdict.
func (m *matching) likelihood(instr ir.Instruction, c machine.Call) int {
	typeName := strings.TrimPrefix(c.TypeName, "noalg.")
	isClosure := strings.HasPrefix(typeName, "struct { F uintptr")
	matches := func(t types.Type) int {
		if t = m.env.Concrete(t); t == nil || typeName == "" || strings.Contains(typeName, "go.shape.") {
			return 0
		}
		if name, sure := typeid.Link(t); name == typeName || !sure && !isClosure && m.sizeOf(t) == c.TypeSize {
			return 40
		}
		return -40
	}
	score := 0
	switch instr := instr.(type) {
	case *ir.Alloc:
		if score = 14 + matches(typeid.Deref(instr.Type())); !instr.Heap {
			score -= 8
		}
	case *ir.MakeClosure, *ir.Go, *ir.Defer:
		if score = 12; isClosure {
			score += 40
		} else if typeName != "" {
			score -= 40
		}
	case *ir.MakeInterface:
		score = 10 + m.boxLikelihood(instr, c.Name)
		if !strings.HasPrefix(c.Name, "runtime.convT") {
			score += matches(instr.X.Type()) - 20
		}
	case *ir.Call:
		if callee := instr.Call.StaticCallee(); callee != nil && callee.Object() != nil && strings.HasSuffix(c.Name, "."+callee.Object().Name()) {
			score = 40
		}
	case *ir.BinOp: // the whole of a + b + c
		score = min(int(instr.Source().End()-instr.Source().Pos()), 1000)
		if m.matched[instr] {
			return score
		}
	default:
		score = 2
	}
	if m.matched[instr] {
		score -= 5
	}
	return score
}

func (m *matching) boxLikelihood(box *ir.MakeInterface, converter string) int {
	size := m.sizeOf(box.X.Type())
	_, isConstant := box.X.(*ir.Const)
	if isConstant || size == 0 || size == 1 {
		return -8
	}
	_, isSlice := box.X.Type().Underlying().(*types.Slice)
	fits, special := map[string]bool{
		"runtime.convTstring": typeid.IsString(box.X.Type()), "runtime.convTslice": isSlice,
		"runtime.convT16": size == 2, "runtime.convT32": size == 4, "runtime.convT64": size == 8,
	}[converter]
	if special && !fits {
		return -6
	}
	return 0
}

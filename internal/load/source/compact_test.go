package source_test

import (
	"slices"
	"testing"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/loadtest"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

func TestCompactReferrersMatchTheOperands(t *testing.T) {
	uses := 0
	for _, fn := range loadtest.Load(t, ".").Pkg.Funcs() {
		for instr := range source.Instructions(fn) {
			for _, operand := range instr.Operands(nil) {
				def, isComputed := (*operand).(ir.Instruction)
				if !isComputed {
					continue
				}
				// The lists share an array, so an append must not write into it.
				list := *(*operand).Referrers()
				_ = append(list, nil)
				if uses++; !slices.Contains(list, instr) || !slices.Contains(def.Block().Instrs, def) {
					t.Errorf("%s: %s does not list %s, or has left its block", fn, def, instr)
				}
			}
		}
		if slices.Contains(slices.Collect(source.Instructions(fn)), nil) {
			t.Errorf("%s: an append to a list of referrers has overwritten an instruction", fn)
		}
	}
	if uses == 0 {
		t.Error("no operand was looked at")
	}
}

package proof

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"
)

// MayAwaitTimer reports whether a receive or a select may block on the channel
// of a timer or ticker, whose elements are of type time.Time.
func MayAwaitTimer(instr ir.Instruction) bool {
	switch instr := instr.(type) {
	case *ir.Recv:
		return mayCarryTime(instr.Chan)
	case *ir.Select:
		return instr.Blocking && slices.ContainsFunc(instr.States, func(s *ir.SelectState) bool {
			return s.Dir != types.SendOnly && mayCarryTime(s.Chan)
		})
	}
	return true
}

func mayCarryTime(channel ir.Value) bool {
	c, ok := core(channel.Type()).(*types.Chan)
	if !ok {
		return true
	}
	switch elem := types.Unalias(c.Elem()).(type) {
	case *types.TypeParam:
		return true
	case *types.Named:
		return elem.Obj().Name() == "Time" && elem.Obj().Pkg().Path() == "time"
	}
	return false
}

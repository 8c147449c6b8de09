// Package proof shows that an operation for which the compiler emitted a call
// to the allocator never makes that call.
package proof

import (
	"go/types"
	"math"

	"honnef.co/go/tools/go/ir"
)

// An Interval is inclusive. math.MinInt64 and math.MaxInt64 mean unbounded.
type Interval struct{ Min, Max int64 }

// Bounds is what is known of one value.
type Bounds struct {
	Value, Len Interval
	Room, Cap  int64
}

// Unbounded returns the Bounds that hold of every value.
func Unbounded() Bounds {
	return Bounds{Value: Interval{math.MinInt64, math.MaxInt64}, Len: Interval{0, math.MaxInt64}}
}

// Context is what the caller knows about one call of a function.
type Context struct {
	Param  func(*ir.Parameter) Bounds
	Taken  func(from, to *ir.BasicBlock) bool
	Callee func(*ir.CallCommon) *ir.Function
	Sizes  types.Sizes
}

// A Prover answers questions about one function in one context.
type Prover struct{}

func New(fn *ir.Function, c Context) *Prover                  { return &Prover{} }
func (p *Prover) AppendFits(call *ir.Call) bool               { return false }
func (p *Prover) CallFits(call *ir.Call) bool                 { return false }
func (p *Prover) MapStaysSmall(u *ir.MapUpdate) *ir.MakeMap   { return nil }
func (p *Prover) StringFits(instr ir.Instruction) bool        { return false }
func (p *Prover) Bounds(v ir.Value, at ir.Instruction) Bounds { return Unbounded() }

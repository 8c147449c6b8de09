package proof

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"honnef.co/go/tools/go/ir"
)

// bufferSize is the bytes, or runes, in the stack buffer that the compiler
// passes to the runtime for a result that does not escape.
const bufferSize = 32

// StringFits reports whether instr is a concatenation, or a conversion to or
// from a string, that never allocates: its result needs no memory, or it does
// not escape and always fits the stack buffer. Every + of a chain gets the
// answer for the whole chain.
func (p *Prover) StringFits(instr ir.Instruction) bool {
	switch instr := instr.(type) {
	case *ir.BinOp:
		return instr.Op == token.ADD && isString(instr.Type()) && p.concatenationFits(instr)
	case *ir.Convert:
		return p.conversionFits(instr)
	}
	return false
}

func (p *Prover) conversionFits(c *ir.Convert) bool {
	from, to := c.X.Type(), c.Type()
	switch {
	case isInteger(from) && isString(to):
		return p.staysLocal(c) // any rune fits the buffer
	case isSliceOf(from, types.Byte) && isString(to):
		// The runtime has a table of the strings of one byte.
		return p.noLonger(c.X, p.space(c, 1), c)
	case isSliceOf(from, types.Rune) && isString(to):
		// A rune takes up to four bytes, and the runtime asks for three to spare.
		return p.staysLocal(c) && p.noLonger(c.X, (bufferSize-3)/4, c)
	case isString(from) && (isSliceOf(to, types.Byte) || isSliceOf(to, types.Rune)):
		return p.noLonger(c.X, p.space(c, 0), c)
	}
	return false
}

// space returns the longest result that c makes without allocating, given the
// longest that it makes without a buffer.
func (p *Prover) space(c *ir.Convert, unbuffered int64) int64 {
	if p.staysLocal(c) {
		return bufferSize
	}
	return unbuffered
}

// concatenationFits follows the compiler in joining a chain of + into one
// call. That gets a buffer if its constants leave a byte free, and never for
// +=. In []byte(a + b) the call makes the slice, which must not escape either.
func (p *Prover) concatenationFits(sum *ir.BinOp) bool {
	tree := p.treeOf(p.fn)
	if _, ok := sum.Source().(*ast.BinaryExpr); !ok || tree == nil {
		return false
	}
	switch user := tree.user(sum.Source()).(type) {
	case *ast.BinaryExpr:
		if user.Op == token.ADD {
			outer, ok := tree.instrs[user].(*ir.BinOp)
			return ok && p.concatenationFits(outer)
		}
	case *ast.AssignStmt:
		if user.Tok == token.ADD_ASSIGN {
			return false
		}
	case *ast.CallExpr:
		if c, ok := tree.instrs[user].(*ir.Convert); ok && isSliceOf(c.Type(), types.Byte) && !p.staysLocal(c) {
			return false
		}
	}
	return constantBytes(sum, sum.Source()) < bufferSize && p.staysLocal(sum) && p.noLonger(sum, bufferSize, sum)
}

// constantBytes adds up the constants among the operands of a chain of +.
func constantBytes(v ir.Value, chain ast.Node) int {
	switch v := v.(type) {
	case *ir.Const:
		if v.Value != nil && v.Value.Kind() == constant.String {
			return len(constant.StringVal(v.Value))
		}
	case *ir.ChangeType:
		return constantBytes(v.X, chain)
	case *ir.BinOp:
		if v.Source() != nil && enclosesNode(chain, v.Source()) {
			return constantBytes(v.X, chain) + constantBytes(v.Y, chain)
		}
	}
	return 0
}

// noLonger reports whether len(v) <= n whenever at runs.
func (p *Prover) noLonger(v ir.Value, n int64, at ir.Instruction) bool {
	e := p.start(at)
	return e != nil && e.provesAt(atMost(e.term(e.root, v).len(), number(n)), at)
}

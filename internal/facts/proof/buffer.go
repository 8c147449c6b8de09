package proof

import (
	"go/token"
	"go/types"
	"unicode/utf8"

	"honnef.co/go/tools/go/ir"
)

// StringFits reports whether instr is a concatenation, or a conversion to or
// from a string, that never allocates, given a stack buffer of that many bytes
// or runes. Every + of a chain gets the answer for the whole chain.
func (p *Prover) StringFits(instr ir.Instruction, buffer int64) bool {
	return recall(p, question{name: "StringFits", at: instr, size: buffer}, func() bool { return p.stringFits(instr, buffer) })
}

func (p *Prover) stringFits(instr ir.Instruction, buffer int64) bool {
	switch instr := instr.(type) {
	case *ir.BinOp:
		if instr.Op == token.ADD && isString(instr.Type()) {
			chain := wholeChain(instr)
			return buffer > 0 && p.isAtMost(chain, length, buffer, chain)
		}
	case *ir.Convert:
		return p.conversionFits(instr, buffer)
	}
	return false
}

func (p *Prover) conversionFits(c *ir.Convert, buffer int64) bool {
	from, to := c.X.Type(), c.Type()
	switch {
	case isInteger(from) && isString(to):
		return buffer >= utf8.UTFMax
	case isSliceOf(from, types.Byte) && isString(to):
		// The runtime has a table of the strings of one byte.
		return p.isAtMost(c.X, length, max(buffer, 1), c)
	case isSliceOf(from, types.Rune) && isString(to):
		// The runtime asks for three bytes to spare.
		return buffer >= 3 && p.isAtMost(c.X, length, (buffer-3)/utf8.UTFMax, c)
	case isString(from) && (isSliceOf(to, types.Byte) || isSliceOf(to, types.Rune)):
		return p.isAtMost(c.X, length, buffer, c)
	}
	return false
}

// wholeChain returns the last + of the expression that sum is a part of. The
// compiler joins them all into one call.
func wholeChain(sum *ir.BinOp) *ir.BinOp {
	for parts := []ir.Value{sum}; len(parts) > 0; parts = parts[1:] {
		for _, use := range *parts[0].Referrers() {
			switch use := use.(type) {
			case *ir.ChangeType:
				parts = append(parts, use)
			case *ir.BinOp:
				if use.Op == token.ADD && use.Source() != nil && sum.Source() != nil && enclosesNode(use.Source(), sum.Source()) {
					sum, parts = use, append(parts, use)
				}
			}
		}
	}
	return sum
}

// MakeFits reports whether a make never allocates, given a stack buffer of that
// many elements.
func (p *Prover) MakeFits(made *ir.MakeSlice, buffer int64) bool {
	return recall(p, question{name: "MakeFits", at: made, size: buffer}, func() bool { return p.makeFits(made, buffer) })
}

func (p *Prover) makeFits(made *ir.MakeSlice, buffer int64) bool {
	return p.isAtMost(made.Cap, value, buffer, made)
}

// isAtMost reports whether a measure of v is at most n whenever at runs.
func (p *Prover) isAtMost(v ir.Value, m measure, n int64, at ir.Instruction) bool {
	e := p.startWith(at, lengthFuel)
	return e != nil && e.provesAt(atMost(e.term(e.root, v).forms[m], number(n)), at)
}

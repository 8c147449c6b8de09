package proof

import (
	"go/types"

	"honnef.co/go/tools/go/ir"
)

// MakeFits reports whether a make of a slice whose size is not constant never
// allocates: it does not escape, and always fits the stack buffer that the
// compiler tries first.
func (p *Prover) MakeFits(made *ir.MakeSlice) bool {
	elem := sliceElem(made.Type())
	// The address of a part of any other element can be taken in ways that staysLocal does not look for.
	if elem == nil || !isBasic(elem, types.IsNumeric|types.IsBoolean|types.IsString) {
		return false
	}
	size, ok := sizeOf(elem, p.context.Sizes)
	if !ok || !p.staysLocal(made) {
		return false
	}
	e := p.start(made)
	return e != nil && e.provesAt(atMost(e.term(e.root, made.Cap).value(), number(bufferSize/size)), made)
}

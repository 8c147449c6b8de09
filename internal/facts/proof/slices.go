package proof

import (
	"go/types"

	"honnef.co/go/tools/go/ir"
)

// MakeFits reports whether a make of bytes or runes whose size is not constant
// never allocates: it does not escape, and always fits the stack buffer that
// the compiler tries first.
func (p *Prover) MakeFits(made *ir.MakeSlice) bool {
	// staysLocal follows text only.
	if !isSliceOf(made.Type(), types.Byte) && !isSliceOf(made.Type(), types.Rune) {
		return false
	}
	size, ok := sizeOf(sliceElem(made.Type()), p.context.Sizes)
	if !ok || !p.staysLocal(made) {
		return false
	}
	e := p.start(made)
	return e != nil && e.provesAt(atMost(e.term(e.root, made.Cap).value(), number(bufferSize/size)), made)
}

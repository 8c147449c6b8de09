// Package disasm reads from a function's machine code what it passes to a call, and when it makes the call.
//
// Each target's instructions are lowered to a few steps: copies between registers and stack slots, comparisons
// with a constant, and control flow. An instruction that is not understood forgets all that was known. The steps
// of the only path that leads to a call are then run on symbolic values.
package disasm

// A Func is the code of a function that the compiler wrote.
type Func struct {
	Arch    string // as GOARCH
	Code    []byte
	Relocs  []int // the offsets of the addresses and callees that the linker fills in, in order
	Entries []int // the offsets that its jump tables lead to
}

// A Call is what is known of a call by Go's internal convention, of a function whose first three parameters
// are each one word. The zero Call says nothing.
type Call struct {
	FirstIsOnStack bool  // the first argument is an address in the caller's stack frame
	ThirdExceeds   int64 // if positive, the call is made only if the third argument, taken as unsigned, is greater
}

// Calls describes the calls whose relocations are at the given offsets.
func (f Func) Calls(offsets []int) []Call {
	calls := make([]Call, len(offsets))
	target, ok := targets[f.Arch]
	if !ok {
		return calls
	}
	steps, ok := target.lower(f)
	if !ok {
		return calls
	}
	g := newGraph(steps, f.Entries)
	for i, offset := range offsets {
		if at := g.find(offset); at < len(steps) && steps[at].op == call && steps[at].offset == offset {
			s := g.stateBefore(at, target.word)
			calls[i] = Call{s.read(target.first) == stackAddress, s.exceeds[s.read(target.third)]}
		}
	}
	return calls
}

var targets = map[string]struct {
	lower        func(Func) ([]step, bool)
	word         int64
	first, third location
}{
	"amd64": {func(f Func) ([]step, bool) { return lowerX86(f.Code, 8) }, 8, register(0), register(1)}, // AX and CX
	"386":   {func(f Func) ([]step, bool) { return lowerX86(f.Code, 4) }, 4, slot(0), slot(8)},
	"arm64": {lowerARM64, 8, register(0), register(2)},
	"wasm":  {lowerWasm, 8, slot(0), slot(16)},
}

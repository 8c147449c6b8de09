package dangling

import (
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/scratch"
)

// A path leads to a part of a value, one rune for each field or index on the way.
type path string

const (
	anyIndex      = 0xF000 // stands for all elements
	constantIndex = 0x10000
	variableIndex = 0x20000 // plus a number that the analysis gives to the index

	anyElement = path(rune(anyIndex))
)

func field(i int) path { return path(rune(i + 1)) }

func (p path) startsWith(q path) bool { return strings.HasPrefix(string(p), string(q)) }

func (p path) hasVariable() bool {
	return strings.ContainsFunc(string(p), func(step rune) bool { return step >= variableIndex })
}

func (p path) hasAny() bool { return strings.ContainsRune(string(p), anyIndex) }

// throughVariable returns p up to and with its first variable index.
func (p path) throughVariable() path {
	steps := []rune(p)
	return path(steps[:1+slices.IndexFunc(steps, func(step rune) bool { return step >= variableIndex })])
}

// general returns p with every index made anyIndex.
func (p path) general() path {
	return path(strings.Map(func(step rune) rune { return min(step, anyIndex) }, string(p)))
}

type objectKind uint8

const (
	arguments objectKind = iota // a struct of the parameters, and then the func value that is called
	global
	unseen    // made by an instruction, with contents that are not known
	zeroed    // made by an instruction, and empty
	taken     // arena memory
	mark      // an arena.Mark
	forgotten // any of those that the analysis has lost track of
	earlier   // any of the pooled values that an object was in the past turns of a loop
	removed   // marks a list that a removal was made from
	handoff   // holds what another goroutine was given

	// These are named after their parent.
	found    // the value that lay in a part of the parent, or what that points to
	backing  // the elements of a slice that was loaded from a part of the parent
	row      // what a handle names
	iterator // over a Map
	current  // the arena whose turn it is in a rotation
)

// maxDepth bounds the pointers on the way from an argument to an object.
const maxDepth = 6

// An identity tells the objects of a function apart.
type identity struct {
	kind   objectKind
	parent *object
	in     path
	at     ir.Instruction // that makes it; if found, the last call that may have written there, or nil
	tag    any
}

// An object is a symbol for a piece of memory, or for a handle or a mark.
type object struct {
	identity
	id      int
	depth   int
	born    int  // the order of the last block that its identity depends on, or -1
	isInput bool // the caller can name it

	source  ir.Instruction // the call that takes it from an arena or a pool
	arena   *object        // that it is taken from
	slot    *slot          // that it is loaded from
	slots   []*object      // those that are loaded from its slots
	leftIn  *scratch.Var   // the place, if it is the arena memory that one held on entry
	fn      *ir.Function   // of a func value
	boxedAs types.Type     // of the pointer to it that is put in an interface
	named   ir.Value       // a value that is it, if it is an arena
	bit     uint64         // of a mark

	isReleased          bool // somewhere in the function
	hasElementsReleased bool // by a loop
	leadsToRelease      bool
	holdsFollowed       bool
	isEdited            bool // some of its elements are stored to or removed
	isRefilled          bool // some are stored to
	mayHaveView         bool // it was passed to a call before it was known to be released
	isChannel           bool // something is sent on it
	hasBacking          bool
}

func (f *function) object(id identity) *object {
	if o := f.objects[id]; o != nil {
		return o
	}
	o := &object{identity: id, id: len(f.objects) + 1, born: -1, isInput: id.kind == arguments || id.kind == global}
	if parent := id.parent; parent != nil {
		if parent.kind == forgotten || parent.depth == maxDepth {
			return f.forgotten
		}
		o.depth, o.born = parent.depth+1, max(parent.born, f.bornOf(id.in))
		parent.hasBacking = parent.hasBacking || id.kind == backing
		o.isInput = parent.isInput && id.at == nil && !id.in.hasVariable()
	}
	if id.at != nil {
		o.born = max(o.born, f.order[id.at.Block().Index])
	}
	f.objects[id] = o
	return o
}

func (f *function) made(kind objectKind, at ir.Instruction, tag any) *object {
	return f.object(identity{kind: kind, at: at, tag: tag})
}

func (f *function) part(kind objectKind, parent *object, in path) *object {
	return f.object(identity{kind: kind, parent: parent, in: in})
}

// fresh returns a symbol for a value of which nothing is known.
func (f *function) fresh(at ir.Instruction, tag any) *object {
	return f.part(found, f.made(unseen, at, tag), "")
}

// unwritten returns the object that o is if no call has written on the way to it. That is assumed of arenas.
func (f *function) unwritten(o *object) *object {
	if o == nil || o.parent == nil {
		return o
	}
	return f.part(o.kind, f.unwritten(o.parent), o.in)
}

// anyOf returns what stands for o and for its like in the other elements of the lists on the way to it.
func (f *function) anyOf(o *object) *object {
	if o.kind != found || o.isInput || o.at != nil || o.parent.isRefilled ||
		o.parent.isEdited && slices.ContainsFunc(f.memory[o.parent], func(x fact) bool { return x.removal() != 0 }) {
		return o
	}
	in := o.in
	if in.hasVariable() {
		in = in.general()
	}
	return f.part(found, f.anyOf(o.parent), in)
}

// An index is a variable one, the iterator of a map, or the address of the element that a loop pops.
type index struct {
	value ir.Value
	loop  *loop // that counts it, or nil
}

// index returns the step to an element.
func (f *function) index(v ir.Value) path {
	const constants = (variableIndex - constantIndex) / 2 // half for numbers, and half for other keys
	if n, ok := integer(v); ok && 0 <= n && n < constants {
		return path(rune(constantIndex + n))
	}
	if c, ok := v.(*ir.Const); ok && c.Value != nil && len(f.keys) < constants {
		key := c.Value.ExactString()
		if f.keys[key] == "" {
			f.keys[key] = path(rune(constantIndex + constants + len(f.keys)))
		}
		return f.keys[key]
	}
	i := slices.IndexFunc(f.indexes, func(known index) bool { return known.value == v })
	if i < 0 {
		i, f.indexes = len(f.indexes), append(f.indexes, index{v, loopOver(v)})
	}
	return path(rune(variableIndex + i))
}

// integer returns the value of an integer constant.
func integer(v ir.Value) (n int64, ok bool) {
	if c, ok := v.(*ir.Const); ok && c.Value != nil && c.Value.Kind() == constant.Int {
		return constant.Int64Val(c.Value)
	}
	return 0, false
}

func isConstant(v ir.Value) bool {
	_, ok := v.(*ir.Const)
	return ok
}

// isUnder reports whether a step is on the way to o. The step 0 means any variable index.
func (o *object) isUnder(step rune) bool {
	for ; o != nil; o = o.parent {
		if step == 0 && o.in.hasVariable() || step != 0 && strings.ContainsRune(string(o.in), step) {
			return true
		}
	}
	return false
}

// covers reports whether other is o, or one of the elements that o stands for.
func (o *object) covers(other *object) bool {
	if o == other || o == nil || other == nil || o.kind != found || other.kind != found || o.at != other.at {
		return o == other
	}
	return (o.in == other.in || o.in == other.in.general()) && o.parent.covers(other.parent)
}

// isElementOfInput reports whether o lay at a variable index of a list that the caller can name, or under one.
func (o *object) isElementOfInput() bool {
	if o.kind != found || o.at != nil || o.parent.isEdited {
		return false
	}
	return o.parent.isInput && !o.isInput || o.parent.isElementOfInput()
}

func (f *function) bornAt(v ir.Value) int {
	if instr, ok := v.(ir.Instruction); ok && instr.Block() != nil && instr.Parent() == f.fn {
		return f.order[instr.Block().Index]
	}
	return -1
}

func (f *function) bornOf(p path) int {
	born := -1
	for _, step := range p {
		if step >= variableIndex {
			born = max(born, f.bornAt(f.indexes[step-variableIndex].value))
		}
	}
	return born
}

// isWatched reports whether it is worth following a call to see what becomes of o.
func (f *function) isWatched(o *object) bool {
	if o.holdsFollowed || o.isInput && f.watchesInputs {
		return true
	}
	for ; o != nil; o = o.parent {
		if o.isReleased || o.isInMemory() && o.parent.hasElementsReleased || o.kind == taken || o.source != nil {
			return true
		}
	}
	return false
}

func (o *object) mayBeReleased() bool { return o.isReleased || o.leadsToRelease || o.source != nil }

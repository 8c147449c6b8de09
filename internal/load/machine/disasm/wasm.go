package disasm

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// Go keeps the number of the place to go on from, and its own stack pointer, in the first two locals.
const (
	wasmResumeLocal = 0
	wasmStackLocal  = 1
)

// wasmCall is how Go calls a function: it lowers its stack pointer, stores the return address there, and passes
// the callee a 0. The address and the callee are left to the linker, and take no bytes.
const wasmCall = "\x20\x01\x41\x08\x6b\x22\x01\x24\x00" + "\x20\x01\x42\x37\x03\x00" + "\x41\x00\x10"

// An operand is an entry of the operand stack. The zero operand is a value of which nothing is known.
type operand struct {
	kind operandKind
	of   location
	n    int64
}

type operandKind uint8

const (
	contents operandKind = iota // of a location that stands for the entry
	constant                    // n
	address                     // n bytes above the stack pointer
)

// A wasmReader lowers a function. Go wraps the body in a loop that starts with a br_table, and jumps by
// setting the index into that table and going round the loop.
type wasmReader struct {
	Func
	at       int
	failed   bool
	steps    []step
	operands []operand
	open     []int       // the offsets of the blocks around the instruction
	ends     map[int]int // of blocks, by their offsets
	table    []int       // the blocks that the br_table leaves
	resume   operand     // the index that was set last
}

func lowerWasm(f Func) ([]step, bool) {
	r := wasmReader{Func: f, open: []int{-1}, ends: map[int]int{}}
	for groups := r.unsigned(); groups > 0 && !r.failed; groups-- { // of locals
		r.unsigned()
		r.skip(1)
	}
	for r.at < len(r.Code) && !r.failed {
		start, count := r.at, len(r.steps)
		r.instruction()
		for i := count; i < len(r.steps); i++ {
			if r.steps[i].offset = start; r.steps[i].op == call {
				r.steps[i].offset = r.at
			}
		}
	}
	for i, s := range r.steps {
		r.steps[i].target = r.ends[s.target]
	}
	return r.steps, !r.failed && len(r.open) == 0
}

func (r *wasmReader) skip(n int) {
	r.at = min(r.at+n, len(r.Code))
}

func (r *wasmReader) unsigned() int64 {
	n, size := binary.Uvarint(r.Code[r.at:])
	r.failed = r.failed || size <= 0 || n >= 1<<32
	r.skip(max(size, 0))
	return int64(uint32(n))
}

// signed reads a number whose last byte carries its sign.
func (r *wasmReader) signed() (n int64) {
	for shift := 0; r.at < len(r.Code); shift += 7 {
		b := r.Code[r.at]
		r.at++
		if b < 0x80 {
			return n | int64(int8(b<<1)>>1)<<shift
		}
		n |= int64(b&0x7f) << shift
	}
	r.failed = true
	return 0
}

func (r *wasmReader) isRelocated() bool {
	_, found := slices.BinarySearch(r.Relocs, r.at)
	return found
}

func (r *wasmReader) push(o operand) { r.operands = append(r.operands, o) }

func (r *wasmReader) pop() (o operand) {
	if last := len(r.operands) - 1; last >= 0 {
		o, r.operands = r.operands[last], r.operands[:last]
	}
	return o
}

// compute takes n operands, and gives a result of which nothing is known.
func (r *wasmReader) compute(n int) {
	r.operands = append(r.operands[:max(0, len(r.operands)-n)], operand{})
}

// give pushes the result of a step.
func (r *wasmReader) give(s step) {
	s.to = register(-1 - int64(len(r.operands)))
	r.emit(s)
	r.push(operand{of: s.to})
}

func (r *wasmReader) emit(s step) {
	r.steps = append(r.steps, s)
	if s.to == stackPointer {
		clear(r.operands) // addresses among them are counted from the old one
	}
}

func (r *wasmReader) assign(to location, size int64, o operand) {
	s := step{op: move, to: to, from: o.of, size: size}
	if o.kind == address {
		s.from = stackPointer
	}
	if size < 8 {
		s.op = narrow
	}
	r.emit(s)
}

func (r *wasmReader) instruction() {
	if bytes.HasPrefix(r.Code[r.at:], []byte(wasmCall)) {
		r.skip(len(wasmCall))
		r.emit(step{op: call})
		return
	}
	op := r.Code[r.at]
	r.at++
	switch {
	case op <= 0x11:
		r.control(op)
	case op == 0x1a: // drop
		r.pop()
	case op == 0x1b: // select
		r.compute(3)
	case 0x20 <= op && op <= 0x24:
		r.variable(op, r.unsigned())
	case 0x28 <= op && op <= 0x3e:
		r.unsigned() // the alignment
		r.memory(op, r.unsigned())
	case op == 0x41 || op == 0x42:
		if r.isRelocated() {
			r.compute(0)
		} else {
			r.push(operand{kind: constant, n: r.signed()})
		}
	case op == 0x43 || op == 0x44: // a float
		r.skip(4 << (op - 0x43))
		r.compute(0)
	case 0x45 <= op && op <= 0xc4:
		r.arithmetic(op)
	case op == 0xfc:
		r.extended(r.unsigned())
	default:
		r.failed = true
	}
}

func (r *wasmReader) control(op byte) {
	switch op {
	case 0x01: // nop
	case 0x00, 0x0f: // unreachable, return
		r.emit(step{op: stop})
	case 0x02, 0x03, 0x04: // block, loop, if
		r.open = append(r.open, r.at-1)
		if op == 0x04 {
			r.branch(equal, r.at-1)
		}
		r.skip(1)
	case 0x0b: // end
		r.ends[r.block(0)] = r.at
		r.open, r.operands, r.resume = r.open[:max(0, len(r.open)-1)], nil, operand{}
	case 0x0c: // br
		r.emit(step{op: jump, target: r.target()})
	case 0x0d: // br_if
		r.branch(unequal, r.target())
	case 0x0e: // br_table
		r.failed = r.failed || r.table != nil
		for n := r.unsigned(); n >= 0 && !r.failed; n-- {
			r.table = append(r.table, r.block(r.unsigned()))
		}
		r.emit(step{op: call}) // what follows is entered from outside
	case 0x10, 0x11: // call, call_indirect
		if !r.isRelocated() {
			r.unsigned()
			r.skip(int(op - 0x10))
		}
		r.emit(step{op: forget})
	default:
		r.failed = true
	}
}

// block returns the offset of the block that is depth levels out.
func (r *wasmReader) block(depth int64) int {
	if depth >= int64(len(r.open)) {
		r.failed = true
		return -1
	}
	return r.open[len(r.open)-1-int(depth)]
}

// target reads the depth of a branch, and returns the block at whose end it lands.
func (r *wasmReader) target() int {
	block := r.block(r.unsigned())
	if block < 0 || r.Code[block] != 0x03 {
		return block
	}
	if r.resume.kind != constant || r.resume.n < 0 || r.resume.n >= int64(len(r.table)) {
		r.failed = true
		return -1
	}
	return r.table[r.resume.n]
}

// branch goes to the end of a block if the top operand has a relation to zero.
func (r *wasmReader) branch(rel relation, block int) {
	r.emit(step{op: compare, from: r.pop().of})
	r.emit(step{op: branch, relation: rel, target: block})
}

func (r *wasmReader) variable(op byte, index int64) {
	const localGet, localSet, localTee, globalGet, globalSet = 0x20, 0x21, 0x22, 0x23, 0x24
	local := register(index)
	if index == wasmStackLocal {
		local = stackPointer
	}
	if op == localSet || op == localTee {
		o := r.pop()
		if r.assign(local, 8, o); index == wasmResumeLocal {
			r.resume = o
		}
	}
	switch {
	case op == localSet:
	case op == globalGet:
		r.compute(0)
	case op == globalSet:
		r.pop()
	case local == stackPointer:
		r.push(operand{kind: address})
	default:
		r.give(step{op: move, from: local})
	}
}

func (r *wasmReader) memory(op byte, offset int64) {
	const loadWord, firstNarrowLoad, firstStore = 0x29, 0x30, 0x36
	if op >= firstStore {
		if o, base := r.pop(), r.pop(); base.kind == address {
			r.assign(slot(base.n+offset), [...]int64{4, 8, 4, 8, 1, 2, 1, 2, 4}[op-firstStore], o)
		} else {
			r.emit(step{op: forgetSlots})
		}
		return
	}
	switch base := r.pop(); {
	case base.kind == address && op == loadWord:
		r.give(step{op: move, from: slot(base.n + offset)})
	case base.kind == address && op >= firstNarrowLoad:
		r.give(step{op: extend, from: slot(base.n + offset), n: [...]int64{-8, 8, -16, 16, -32, 32}[op-firstNarrowLoad]})
	default:
		r.compute(0)
	}
}

// wasmMasks gives the bits that an i64.and keeps.
var wasmMasks = map[int64]int64{1<<8 - 1: 8, 1<<16 - 1: 16, 1<<32 - 1: 32}

func (r *wasmReader) arithmetic(op byte) {
	switch {
	case op == 0x45 || op == 0x50: // eqz
		r.test(r.pop(), equal, operand{kind: constant})
	case 0x53 <= op && op <= 0x5a: // the orderings of i64, signed and unsigned in turn
		y, x := r.pop(), r.pop()
		r.test(x, [...]relation{less, greater, atMost, atLeast}[(op-0x53)/2], y)
	case op == 0x7c: // i64.add
		if y, x := r.pop(), r.pop(); x.kind == address && y.kind == constant {
			r.push(operand{kind: address, n: x.n + y.n})
		} else {
			r.compute(0)
		}
	case op == 0x83: // i64.and
		if y, x := r.pop(), r.pop(); y.kind == constant && wasmMasks[y.n] > 0 {
			r.give(step{op: extend, from: x.of, n: wasmMasks[y.n]})
		} else {
			r.compute(0)
		}
	case op == 0xa7 || op == 0xad: // between i32 and i64
		if o := r.pop(); o.kind == address {
			r.push(o)
		} else {
			r.give(step{op: extend, from: o.of, n: 32})
		}
	case 0xc2 <= op: // i64.extend8_s and its kin
		r.give(step{op: extend, from: r.pop().of, n: -8 << (op - 0xc2)})
	case 0x67 <= op && op <= 0x69, 0x79 <= op && op <= 0x7b, 0x8b <= op && op <= 0x91, 0x99 <= op && op <= 0x9f, op > 0xa7:
		r.compute(1)
	default:
		r.compute(2)
	}
}

func (r *wasmReader) test(x operand, rel relation, y operand) {
	if x.kind == constant {
		x, y, rel = y, x, rel.mirrored()
	}
	if y.kind != constant {
		r.compute(0)
		return
	}
	r.emit(step{op: compare, from: x.of, n: y.n})
	r.give(step{op: set, relation: rel})
}

// extended lowers an instruction with the prefix 0xfc.
func (r *wasmReader) extended(op int64) {
	const lastTruncation, memoryCopy, memoryFill = 7, 10, 11
	switch {
	case op <= lastTruncation:
		r.compute(1)
	case op == memoryCopy || op == memoryFill:
		r.skip(int(2 + memoryCopy - op))
		r.operands = nil
		r.emit(step{op: forgetSlots})
	default:
		r.failed = true
	}
}

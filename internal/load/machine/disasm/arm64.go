package disasm

import "encoding/binary"

// lowerARM64 takes the fields out of each instruction itself: package arm64asm does not export immediates.
func lowerARM64(f Func) (steps []step, ok bool) {
	for at := 0; at+4 <= len(f.Code); at += 4 {
		for _, s := range arm64Instruction(binary.LittleEndian.Uint32(f.Code[at:])).steps(at) {
			s.offset = at
			steps = append(steps, s)
		}
	}
	return steps, true
}

// arm64Relations is indexed by condition code.
var arm64Relations = [16]relation{2: atLeast, 3: less, 8: greater, 9: atMost, 10: atLeast, 11: less, 12: greater, 13: atMost}

type arm64Instruction uint32

func (in arm64Instruction) is(mask, bits uint32) bool { return uint32(in)&mask == bits }

func (in arm64Instruction) field(low, width int) int64 { return int64(in >> low & (1<<width - 1)) }

func (in arm64Instruction) signed(low, width int) int64 {
	return in.field(low, width) << (64 - width) >> (64 - width)
}

// register reads a register's number. Number 31 is the stack pointer in some fields, and zero in others.
func (in arm64Instruction) register(low int, last location) location {
	if in.field(low, 5) == 31 {
		return last
	}
	return register(in.field(low, 5))
}

func (in arm64Instruction) steps(at int) []step {
	var zero location
	switch {
	case in == 0xd503201f: // NOP
		return nil
	case in.is(0xfc000000, 0x94000000), in.is(0xfffffc1f, 0xd63f0000): // BL, BLR
		return []step{{op: call}}
	case in.is(0xffbffc1f, 0xd61f0000): // BR, RET
		return []step{{op: stop}}
	case in.is(0xfc000000, 0x14000000): // B
		return []step{{op: jump, target: at + 4*int(in.signed(0, 26))}}
	case in.is(0xff000010, 0x54000000): // B.cond
		return []step{{op: branch, relation: arm64Relations[in.field(0, 4)], target: at + 4*int(in.signed(5, 19))}}
	case in.is(0x7e000000, 0x34000000): // CBZ, CBNZ
		return []step{{op: branch, target: at + 4*int(in.signed(5, 19))}}
	case in.is(0x7e000000, 0x36000000): // TBZ, TBNZ
		return []step{{op: branch, target: at + 4*int(in.signed(5, 14))}}
	case in.is(0x7fc0001f, 0x7100001f): // CMP with an immediate
		return []step{{op: compare, from: in.register(5, stackPointer), n: in.field(10, 12)}}
	case in.is(0xffe0ffe0, 0xaa0003e0): // MOV between registers
		return []step{{op: move, to: in.register(0, zero), from: in.register(16, zero)}}
	case in.is(0xff800000, 0x91000000), in.is(0xffe00000, 0x8b200000): // ADD of an immediate or an extended register
		return []step{{op: displace, to: in.register(0, stackPointer), from: in.register(5, stackPointer)}}
	case in.is(0xbfff0000, 0x93400000) && in.field(10, 6) >= 7: // UBFM and SBFM of the low bits
		bits := (in.field(10, 6) + 1) * (2*in.field(30, 1) - 1)
		return []step{{op: extend, to: in.register(0, zero), from: in.register(5, zero), n: bits}}
	case in.is(0x7f8003e0, 0x320003e0): // MOV of a bit pattern
		return []step{{op: move, to: in.register(0, stackPointer)}}
	case in.is(0x1c000000, 0x10000000), in.is(0x0e000000, 0x0a000000): // other arithmetic
		if in.field(29, 1) == 1 { // it may set the flags
			return []step{{op: move, to: in.register(0, stackPointer)}, {op: compare}}
		}
		return []step{{op: move, to: in.register(0, stackPointer)}}
	case in.is(0x3f000000, 0x39000000): // a load or store of an integer, at an unsigned offset
		size := int64(1) << in.field(30, 2)
		return []step{in.transfer(0, in.field(22, 2) != 0, in.field(10, 12)*size, size)}
	case in.is(0xff800000, 0xa9000000): // LDP and STP of words, at an offset
		isLoad, offset := in.field(22, 1) == 1, 8*in.signed(15, 7)
		return []step{in.transfer(0, isLoad, offset, 8), in.transfer(10, isLoad, offset+8, 8)}
	}
	return []step{{op: forget}}
}

// transfer returns the step that loads or stores the register in a field.
func (in arm64Instruction) transfer(low int, isLoad bool, offset, size int64) step {
	reg, onStack := in.register(low, location{}), in.register(5, stackPointer) == stackPointer
	switch {
	case isLoad && onStack && size == 8:
		return step{op: move, to: reg, from: slot(offset)}
	case isLoad:
		return step{op: move, to: reg}
	case !onStack:
		return step{op: forgetSlots}
	case size == 8:
		return step{op: move, to: slot(offset), from: reg, size: size}
	}
	return step{op: move, to: slot(offset), size: size}
}

package disasm

import "golang.org/x/arch/x86/x86asm"

var (
	x86Branches = map[x86asm.Op]relation{
		x86asm.JB: less, x86asm.JL: less, x86asm.JBE: atMost, x86asm.JLE: atMost, x86asm.JE: equal,
		x86asm.JAE: atLeast, x86asm.JGE: atLeast, x86asm.JA: greater, x86asm.JG: greater, x86asm.JNE: unequal,
	}
	x86Sets = map[x86asm.Op]relation{
		x86asm.SETB: less, x86asm.SETL: less, x86asm.SETBE: atMost, x86asm.SETLE: atMost, x86asm.SETE: equal,
		x86asm.SETAE: atLeast, x86asm.SETGE: atLeast, x86asm.SETA: greater, x86asm.SETG: greater, x86asm.SETNE: unequal,
	}
)

// lowerX86 fails at an instruction that it cannot decode, since it cannot tell where the next one starts.
func lowerX86(code []byte, word int) (steps []step, ok bool) {
	for at := 0; at < len(code); {
		inst, err := x86asm.Decode(code[at:], 8*word)
		if err != nil || inst.Op == 0 {
			return nil, false
		}
		for _, s := range (x86Instruction{inst, word}).steps(at + inst.Len) {
			if s.offset = at; s.op == call {
				s.offset++ // past the opcode
			}
			steps = append(steps, s)
		}
		at += inst.Len
	}
	return steps, true
}

type x86Instruction struct {
	x86asm.Inst
	word int
}

func (in x86Instruction) steps(next int) []step {
	clobberFlags, unknown := step{op: compare}, step{op: move}
	first, size := in.location(0)
	second, secondSize := in.location(1)
	switch in.Op {
	case x86asm.NOP:
		return nil
	case x86asm.CALL:
		return []step{{op: call}}
	case x86asm.RET, x86asm.UD2:
		return []step{{op: stop}}
	case x86asm.JMP:
		if distance, ok := in.Args[0].(x86asm.Rel); ok {
			return []step{{op: jump, target: next + int(distance)}}
		}
		return []step{{op: stop}}
	case x86asm.CMP:
		if n, ok := in.Args[1].(x86asm.Imm); ok {
			return []step{{op: compare, from: first, n: int64(n)}}
		}
		return []step{clobberFlags}
	case x86asm.TEST:
		if in.Args[0] == in.Args[1] {
			return []step{{op: compare, from: first}}
		}
		return []step{clobberFlags}
	case x86asm.LEA:
		if m, ok := in.Args[1].(x86asm.Mem); ok && isStackPointer(m.Base) && size == in.word {
			return []step{in.write(step{op: move, from: stackPointer})}
		}
		return []step{in.write(unknown)}
	case x86asm.MOV:
		switch {
		case size == in.word:
			return []step{in.write(step{op: move, from: second})}
		case size == 4 && first.kind == inRegister:
			return []step{in.write(step{op: extend, from: second, n: 32})}
		}
		return []step{in.write(step{op: narrow, from: second})}
	case x86asm.MOVZX, x86asm.MOVSX, x86asm.MOVSXD:
		switch {
		case in.Op == x86asm.MOVZX && size >= 4:
			return []step{in.write(step{op: extend, from: second, n: 8 * int64(secondSize)})}
		case size == in.word:
			return []step{in.write(step{op: extend, from: second, n: -8 * int64(secondSize)})}
		}
		return []step{in.write(unknown)}
	case x86asm.MOVUPS, x86asm.MOVSS, x86asm.MOVSD_XMM, x86asm.XORPS:
		return []step{in.write(unknown)}
	case x86asm.AND:
		if in.Args[1] == x86asm.Imm(1) { // a boolean stays as it is
			return []step{in.write(step{op: and, from: first}), clobberFlags}
		}
		return []step{in.write(step{op: and, from: second}), clobberFlags}
	case x86asm.SAR:
		if in.Args[1] == x86asm.Imm(31) && size == 4 {
			return []step{in.write(step{op: sign, from: first}), clobberFlags}
		}
		return []step{in.write(unknown), clobberFlags}
	case x86asm.ADD, x86asm.SUB, x86asm.OR, x86asm.XOR, x86asm.NEG, x86asm.NOT, x86asm.INC, x86asm.DEC, x86asm.SHL, x86asm.SHR:
		return []step{in.write(unknown), clobberFlags}
	}
	if r, ok := x86Sets[in.Op]; ok {
		return []step{in.write(step{op: set, relation: r})}
	}
	if distance, ok := in.Args[0].(x86asm.Rel); ok {
		return []step{{op: branch, relation: x86Branches[in.Op], target: next + int(distance)}}
	}
	return []step{{op: forget}}
}

// write completes a step that sets the first operand.
func (in x86Instruction) write(s step) step {
	to, size := in.location(0)
	switch reg, isRegister := in.Args[0].(x86asm.Reg); {
	case to.kind != nowhere:
		s.to, s.size = to, int64(size)
		return s
	case !isRegister:
		return step{op: forgetSlots}
	case x86asm.X0 <= reg && reg <= x86asm.X15:
		return step{op: move}
	}
	return step{op: forget}
}

func isStackPointer(r x86asm.Reg) bool { return r == x86asm.RSP || r == x86asm.ESP }

// location returns the word that an operand is the low part of, and the size of that part.
func (in x86Instruction) location(operand int) (l location, size int) {
	switch arg := in.Args[operand].(type) {
	case x86asm.Mem:
		if isStackPointer(arg.Base) && arg.Index == 0 && arg.Segment == 0 && in.MemBytes > 0 {
			return slot(arg.Disp), in.MemBytes
		}
	case x86asm.Reg:
		switch {
		case isStackPointer(arg):
			return stackPointer, in.word
		case x86asm.RAX <= arg && arg <= x86asm.R15:
			return register(int64(arg - x86asm.RAX)), 8
		case x86asm.EAX <= arg && arg <= x86asm.R15L:
			return register(int64(arg - x86asm.EAX)), 4
		case x86asm.AX <= arg && arg <= x86asm.R15W:
			return register(int64(arg - x86asm.AX)), 2
		case x86asm.AL <= arg && arg <= x86asm.BL:
			return register(int64(arg - x86asm.AL)), 1
		case x86asm.BPB <= arg && arg <= x86asm.R15B:
			return register(int64(arg-x86asm.BPB) + 5), 1
		}
	}
	return location{}, 0
}

package disasm

// A location holds one word. The zero location stands for a value of which nothing is known.
type location struct {
	kind  locationKind
	index int64
}

type locationKind uint8

const (
	nowhere locationKind = iota
	inRegister
	inSlot
	inStackPointer
)

func register(number int64) location { return location{inRegister, number} }
func slot(offset int64) location     { return location{inSlot, offset} }

var stackPointer = location{kind: inStackPointer}

type operation uint8

const (
	forget      operation = iota // anything may have been written
	forgetSlots                  // memory was written through a pointer
	move                         // to = from
	displace                     // to = from + something
	narrow                       // to = something with the low byte of from
	extend                       // to = the low n bits of from; for a negative n, the low -n with their sign
	sign                         // to = the sign of the low 32 bits of from, in all bits
	and                          // to &= from
	compare                      // the flags compare from, or its low bits, with n
	set                          // the low byte of to = whether the flags show the relation
	branch                       // to target, if the flags show the relation
	jump                         // to target
	call                         // its offset is that of its relocation
	stop                         // control does not pass on
)

// A relation is what a comparison found, whether signed or not. The zero relation says nothing.
type relation uint8

const (
	unrelated relation = iota
	less
	atMost
	atLeast
	greater
	equal
	unequal
)

func (r relation) negated() relation {
	return [...]relation{less: atLeast, atMost: greater, atLeast: less, greater: atMost, equal: unequal, unequal: equal}[r]
}

func (r relation) mirrored() relation {
	return [...]relation{less: greater, atMost: atLeast, atLeast: atMost, greater: less, equal: equal, unequal: unequal}[r]
}

type step struct {
	op       operation
	relation relation
	offset   int
	target   int // an offset
	to, from location
	size     int64 // how many bytes are written, if to is a slot
	n        int64
}

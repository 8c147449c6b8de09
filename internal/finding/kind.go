package finding

import (
	"iter"
	"slices"
)

// A Kind says what a finding is about. Its String is the word in the output and in //hot:allow.
type Kind uint8

// The kinds of finding.
const (
	Heap Kind = iota
	Box
	String
	Growth
	Unknown
	Closure
	Escape
	Dangling
	NoReset
	NoReserve
	Directive
)

var kindNames = [...]string{
	"heap", "box", "string", "growth", "unknown", "closure",
	"escape", "dangling", "noreset", "noreserve", "directive",
}

func (k Kind) String() string { return kindNames[k] }

// ParseKind returns the kind with a name.
func ParseKind(name string) (Kind, bool) {
	i := slices.Index(kindNames[:], name)
	return Kind(max(i, 0)), i >= 0
}

// Kinds is a set of kinds.
type Kinds uint16

// Sets of kinds.
const (
	Allocations Kinds = 1<<(Closure+1) - 1 // the kinds that have a class
	Waivable    Kinds = 1<<Directive - 1
	AllKinds    Kinds = 1<<(Directive+1) - 1
)

// Set returns the set that holds only k.
func (k Kind) Set() Kinds { return 1 << k }

// Has reports whether k is in the set.
func (s Kinds) Has(k Kind) bool { return s&k.Set() != 0 }

// All yields the members in order.
func (s Kinds) All() iter.Seq[Kind] {
	return func(yield func(Kind) bool) {
		for k := Heap; k <= Directive; k++ {
			if s.Has(k) && !yield(k) {
				return
			}
		}
	}
}

// A Class says when an allocation happens. A smaller class is worse.
type Class uint8

// The classes, from worst to mildest.
const (
	Always Class = iota
	Amortized
	Once
	OnError
)

func (c Class) String() string { return [...]string{"always", "amortized", "once", "error"}[c] }

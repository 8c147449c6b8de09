// Package op names the calls that take, keep and release memory: those of package arena, and of sync.Pool.
package op

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// ArenaPath is the import path of package arena.
const ArenaPath = "github.com/zeroalloc/zeroalloc/arena"

// An Op is what a function does to lifetimes. The arena, pool or container is its first argument.
type Op uint8

// The operations.
const (
	None     Op = iota // its source says what it does
	Unknown            // exported by package arena and not listed here, so it may do anything
	NoEffect           // keeps and releases nothing

	NewArena
	NewRotation
	NewWorkers
	Reserve
	WithReserve
	WithOptions

	Take // New, MakeSlice and their Try forms
	Text // makes a string
	Push
	Append

	Reset
	Rewind
	Next
	Put
	Remove

	Mark
	Current
	Defer
	For
	Get
	Insert
	Row
	Rows

	// Those of Map, Heap, Queue and Ring.
	NewContainer
	NewHeap
	Add     // its last argument, under the key before that if there is one
	Lookup  // returns an element
	Address // of an element
	Extract // removes an element and returns it
	Discard // removes one element or all
	Entries // returns an iterator
)

// Takes reports whether o returns arena memory.
func (o Op) Takes() bool { return Take <= o && o <= Append }

// MakesArena reports whether o returns a new Arena, Rotation or Workers.
func (o Op) MakesArena() bool { return NewArena <= o && o <= NewWorkers }

// IsOfContainer reports whether o works on the elements of a Map, Heap, Queue or Ring.
func (o Op) IsOfContainer() bool { return Add <= o && o <= Entries }

// Releases reports whether o ends the lifetime of some memory.
func (o Op) Releases() bool { return Reset <= o && o <= Remove }

// Of returns the operation of a function, which may be nil.
func Of(f *types.Func) Op {
	if f == nil || f.Pkg() == nil || f.Pkg().Path() != ArenaPath && f.Pkg().Path() != "sync" {
		return None
	}
	return Named(f.Pkg().Path(), typeid.Short(f))
}

// Named returns the operation of "Func" or "Type.Method" in a package.
func Named(path, name string) Op {
	switch {
	case path == ArenaPath:
		return inArena(name)
	case path == "sync" && name == "Pool.Get":
		return Get
	case path == "sync" && name == "Pool.Put":
		return Put
	}
	return None
}

// arenaAPI lists every exported function of package arena.
var arenaAPI = [...][]string{
	None: {"Check"}, // it only calls its argument
	NoEffect: {
		"WithSpill", "WithDefers", "NewPool", "NewTable", "Arena.Stats", "Arena.WriteSizing", "Rotation.WriteSizing",
		"Workers.Close", "Workers.WriteSizing", "Pool.Len", "Pool.Cap", "Pool.Peak", "Table.Len", "Table.Cap", "Table.Peak",
		"Map.Len", "Map.Cap", "Heap.Len", "Heap.Cap", "Queue.Len", "Queue.Cap", "Ring.Len", "Ring.Cap",
	},
	NewArena:     {"NewArena"},
	NewRotation:  {"NewRotation"},
	NewWorkers:   {"NewWorkers"},
	Reserve:      {"Reserve", "ReserveEach"},
	WithReserve:  {"WithReserve"},
	WithOptions:  {"WithOptions"},
	Take:         {"New", "TryNew", "MakeSlice", "TryMakeSlice"},
	Text:         {"String", "Concat", "PadLeft", "FormatInt", "FormatFloat", "Sprintf"},
	Push:         {"Push"},
	Append:       {"Append"},
	Reset:        {"Arena.Reset", "Workers.Reset"},
	Rewind:       {"Arena.Rewind"},
	Next:         {"Rotation.Next"},
	Put:          {"Pool.Put"},
	Remove:       {"Table.Remove"},
	Mark:         {"Arena.Mark"},
	Current:      {"Rotation.Current"},
	Defer:        {"Defer"},
	For:          {"Workers.For"},
	Get:          {"Pool.Get", "Pool.TryGet"},
	Insert:       {"Table.Insert"},
	Row:          {"Table.Get"},
	Rows:         {"Table.All"},
	NewContainer: {"NewMap", "NewQueue", "NewRing"},
	NewHeap:      {"NewHeap"},
	Add:          {"Map.Set", "Heap.Push", "Queue.Push", "Ring.Push", "Ring.PushOverwrite"},
	Lookup:       {"Map.Get", "Heap.Peek"},
	Address:      {"Ring.At"},
	Extract:      {"Heap.Pop", "Queue.Pop", "Ring.Pop"},
	Discard:      {"Map.Delete", "Map.Clear", "Heap.Clear", "Ring.Clear"},
	Entries:      {"Map.All"},
}

func inArena(name string) Op {
	if o := slices.IndexFunc(arenaAPI[:], func(names []string) bool { return slices.Contains(names, name) }); o >= 0 {
		return Op(o)
	}
	for part := range strings.SplitSeq(name, ".") {
		if !token.IsExported(part) {
			return None
		}
	}
	return Unknown
}

// Declared returns the function or method that fn is, or nil for a func literal, a wrapper or nil.
func Declared(fn *ir.Function) *types.Func {
	if fn == nil || source.IsWrapper(fn) {
		return nil
	}
	f, _ := fn.Object().(*types.Func)
	return f
}

// OfCall returns the operation of a static call.
func OfCall(call *ir.CallCommon) Op { return Of(Declared(call.StaticCallee())) }

// IsCallOf reports whether an instruction is a static call of a declared function.
func IsCallOf(instr ir.Instruction, fn *ir.Function) bool {
	call, ok := instr.(ir.CallInstruction)
	return ok && Declared(call.Common().StaticCallee()) != nil && source.Name(call.Common().StaticCallee()) == source.Name(fn)
}

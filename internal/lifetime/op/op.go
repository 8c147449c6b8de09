// Package op names the calls that take, keep and release memory: those of package arena, and of sync.Pool.
package op

import (
	"go/types"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// ArenaPath is the import path of package arena.
const ArenaPath = "github.com/zeroalloc/zeroalloc/arena"

// An Op is what a function does to lifetimes. The arena, pool, table or ring is its first argument.
type Op uint8

// The operations.
const (
	None     Op = iota // not a function of package arena or sync.Pool
	NoEffect           // keeps and releases nothing

	NewArena
	NewRotation
	Reserve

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
	Get
	Insert
	Row
	Rows
	Enqueue
)

// Takes reports whether o returns arena memory.
func (o Op) Takes() bool { return Take <= o && o <= Append }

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

func inArena(name string) Op {
	switch name {
	case "Check":
		return None // it only calls its argument
	case "NewArena":
		return NewArena
	case "NewRotation":
		return NewRotation
	case "Reserve", "ReserveEach":
		return Reserve
	case "New", "TryNew", "MakeSlice", "TryMakeSlice":
		return Take
	case "String", "Concat", "PadLeft", "FormatInt", "FormatFloat":
		return Text
	case "Push":
		return Push
	case "Append":
		return Append
	case "Arena.Reset":
		return Reset
	case "Arena.Rewind":
		return Rewind
	case "Arena.Mark":
		return Mark
	case "Rotation.Next":
		return Next
	case "Rotation.Current":
		return Current
	case "Defer":
		return Defer
	case "Pool.Get", "Pool.TryGet":
		return Get
	case "Pool.Put":
		return Put
	case "Table.Insert":
		return Insert
	case "Table.Get":
		return Row
	case "Table.All":
		return Rows
	case "Table.Remove":
		return Remove
	case "Ring.Push", "Ring.PushOverwrite":
		return Enqueue
	}
	return NoEffect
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

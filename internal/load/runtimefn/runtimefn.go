// Package runtimefn says what each entry point of the Go runtime does. The walk stops there: the runtime
// can reach its allocator from nearly anywhere, on paths that keep its own books or end the program.
package runtimefn

import (
	"slices"
	"strings"
	"sync"
)

// An Effect is what a call into the runtime does.
type Effect uint8

// The effects. Those from NewObject on allocate, or may.
const (
	Unlisted   Effect = iota // nothing is known
	Free                     // never allocates
	Aborts                   // does not return
	RunsDefers               // registers or runs deferred calls, and allocates nothing itself
	RunsC                    // C code, which may call exported Go functions
	RunsGo                   // Go code that the call does not name

	NewObject
	Box
	MakeSlice
	GrowSlice
	MoveSlice // copies a slice that grew on the stack to the heap
	MakeMap
	MapInsert
	MakeChan
	Concat
	ConvertString
	Go
	DeferOnHeap
	PoolMiss
	Allocates // for a function that the source calls by name
)

// StringBuffer is how many bytes, or runes, the result of a Concat or a ConvertString may have if the call is
// passed a buffer. That of intstring is smaller, but holds any result.
const StringBuffer = 32

// IsHarmless reports whether nothing that counts can follow from the call.
func (e Effect) IsHarmless() bool { return e == Free || e == Aborts }

// IsRuntimePackage reports whether the functions that a package defines belong in the table.
func IsRuntimePackage(path string) bool { return path == "runtime" || path == "internal/runtime/maps" }

// Lookup returns the effect of the function with a symbol name, which has no type arguments.
func Lookup(name string) (Effect, bool) {
	t := index()
	if effect, ok := t.names[name]; ok {
		return effect, true
	}
	if strings.HasPrefix(name, "runtime.") && !strings.Contains(name, "/") { // not a module such as runtime.link/api
		for _, family := range t.families {
			if strings.HasPrefix(name, family.prefix) {
				return family.effect, true
			}
		}
	}
	return Unlisted, false
}

type family struct {
	prefix string
	effect Effect
}

type table struct {
	names    map[string]Effect
	families []family
}

var index = sync.OnceValue(func() table {
	t := table{names: map[string]Effect{}}
	for _, row := range slices.Concat(compilerRows, apiRows, linkedRows, exceptionRows) {
		for name := range strings.FieldsSeq(row.names) {
			if prefix, ok := strings.CutSuffix(name, "*"); ok {
				t.families = append(t.families, family{row.pkg + "." + prefix, row.effect})
			} else {
				t.names[row.pkg+"."+name] = row.effect
			}
		}
	}
	return t
})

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
	AwaitsTimer // a receive or select, which allocates only if it blocks on a timer's channel
	PoolMiss
	ResetsTimer // which starts a goroutine if the timer is from time.AfterFunc
	Allocates   // for a function that the source calls by name
)

// StringBuffer is how many bytes, or runes, the result of a Concat or a ConvertString may have if the call is
// passed a buffer. That of intstring is smaller, but holds any result.
const StringBuffer = 32

// IsHarmless reports whether nothing that counts can follow from the call.
func (e Effect) IsHarmless() bool { return e == Free || e == Aborts }

// IsRuntimePackage reports whether the functions that a package defines belong in the table.
func IsRuntimePackage(path string) bool { return path == "runtime" || path == "internal/runtime/maps" }

// Lookup returns the effect, on a GOOS, of the function with a symbol name, which has no type arguments.
func Lookup(name, goos string) (Effect, bool) {
	t := index()
	entry := t.entryOf(name)
	effect, ok := t.effects[key{entry, goos}]
	if !ok {
		effect, ok = t.effects[key{entry, ""}]
	}
	return effect, ok
}

type key struct{ entry, goos string }

type table struct {
	effects  map[key]Effect
	families []string // the entries that end in a star
}

// entryOf returns the family that a name belongs to, or else the name.
func (t table) entryOf(name string) string {
	if strings.HasPrefix(name, "runtime.") && !strings.Contains(name, "/") { // not a module such as runtime.link/api
		for _, family := range t.families {
			if strings.HasPrefix(name, family[:len(family)-1]) {
				return family
			}
		}
	}
	return name
}

var index = sync.OnceValue(func() table {
	t := table{effects: map[key]Effect{}}
	add := func(goos string, rows []row) {
		for _, row := range rows {
			for name := range strings.FieldsSeq(row.names) {
				t.effects[key{row.pkg + "." + name, goos}] = row.effect
				if strings.HasSuffix(name, "*") {
					t.families = append(t.families, row.pkg+"."+name)
				}
			}
		}
	}
	add("", slices.Concat(compilerRows, apiRows, linkedRows, exceptionRows))
	for goos, rows := range targetRows {
		add(goos, rows)
	}
	return t
})

package runtimefn

import (
	"slices"
	"strings"
	"testing"
)

// Exceptions returns the names in exceptionRows, sorted.
func Exceptions() []string {
	var names []string
	for _, row := range exceptionRows {
		for name := range strings.FieldsSeq(row.names) {
			names = append(names, row.pkg+"."+name)
		}
	}
	slices.Sort(names)
	return names
}

// EntryOf returns the entry that a name would have in the table.
func EntryOf(name string) string { return index().entryOf(name) }

// FreeEntries returns the entries that are free on a GOOS, sorted.
func FreeEntries(goos string) (entries []string) {
	for k := range index().effects {
		if effect, _ := Lookup(k.entry, goos); k.goos == "" && effect == Free {
			entries = append(entries, k.entry)
		}
	}
	slices.Sort(entries)
	return entries
}

func TestLookup(t *testing.T) {
	for name, want := range map[string]Effect{
		"runtime.newobject":              NewObject,
		"runtime.mallocgcSmallNoScanSC2": NewObject,
		"runtime.growsliceBufNoAlias":    GrowSlice,
		"runtime.memequal_varlen":        Free,
		"runtime.panicBounds":            Aborts,
		"syscall.Exit":                   Aborts,
		"sync.(*Pool).Get":               PoolMiss,
		"__x86.get_pc_thunk.cx":          Free,

		"runtime.panicCheck1":        Unlisted,
		"runtime.memProfileInternal": Unlisted,
		"runtime.printpanics":        Unlisted,
		"runtime.systemstack":        Unlisted,
		"runtime.memhash.dev/a.F":    Unlisted,
		"runtime/game.newobject":     Unlisted,
		"game/runtime.newobject":     Unlisted,
		"":                           Unlisted,
	} {
		if got, listed := Lookup(name, "linux"); got != want || listed != (want != Unlisted) {
			t.Errorf("Lookup(%q) = %d, %t; want %d", name, got, listed, want)
		}
	}
}

func TestNoNameHasTwoRows(t *testing.T) {
	var all []string
	for _, row := range slices.Concat(compilerRows, apiRows, linkedRows, exceptionRows) {
		for name := range strings.FieldsSeq(row.names) {
			if strings.HasSuffix(name, "*") && row.pkg != "runtime" {
				t.Errorf("%s.%s: only package runtime has families", row.pkg, name)
			}
			all = append(all, row.pkg+"."+name)
		}
	}
	for i, a := range all {
		prefix, isFamily := strings.CutSuffix(a, "*")
		for j, b := range all {
			if i < j && a == b || i != j && isFamily && strings.HasPrefix(b, prefix) {
				t.Errorf("%s overlaps %s", a, b)
			}
		}
	}
}

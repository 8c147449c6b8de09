package machine

import (
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

// Reflection is a set of things that code does with package reflect.
type Reflection uint8

// The members.
const (
	Reads      Reflection = 1 << iota // anything at all
	Stores                            // in exported fields, and in containers
	StoresData                        // numbers, flags and text
	Addresses                         // gets at unexported fields
	MakesFuncs                        // gets func values that no source spells out
)

func (r *Reach) noteReflection(from symbol, name string) {
	pkg := from.obj.pkg
	if from.info().IsFunc() {
		pkg = r.prog.funcOf(from).Pkg // an instance is compiled where it is used
	}
	if pkg.Path == "reflect" || pkg.Path == "plugin" {
		return
	}
	r.looksUpMethods = r.looksUpMethods || strings.HasSuffix(name, ".MethodByName")
	does := Reads
	switch name = localName(name); strings.TrimSuffix(strings.TrimSuffix(name, "·f"), "-fm") {
	case "Value.Set", "Value.SetMapIndex", "Value.SetIterKey", "Value.SetIterValue", "Value.Send", "Value.TrySend",
		"Value.send", "Select", "Copy", "Append", "AppendSlice", "Value.Convert":
		does |= Stores
	case "Value.SetBool", "Value.SetInt", "Value.SetUint", "Value.SetString", "Value.SetPointer":
		does |= StoresData
	case "NewAt", "Value.UnsafeAddr", "Value.UnsafePointer", "Value.Pointer", "rtype.ptrTo": // that is left of an inlined NewAt
		does |= Addresses
	case "MakeFunc", "Value.Method", "Value.MethodByName", "Value.Methods", "Open", "open":
		does |= MakesFuncs
	}
	r.reflection[pkg] |= does
}

// Reflection returns what the reachable code of some packages does with package reflect.
func (r *Reach) Reflection(in func(*buildgraph.Package) bool) (all Reflection) {
	for pkg, does := range r.reflection {
		if in(pkg) {
			all |= does
		}
	}
	return all
}

// Package arenaescape defines an Analyzer that reports memory that is kept or used past its release.
//
// # Analyzer arenaescape
//
// arenaescape: report arena memory that outlives its frame, and uses after Reset or Put
//
// Arena memory is what package arena hands out, and all that is derived from it: subslices, addresses of
// fields and elements, and the structs, interfaces and closures that hold those.
//
// Kind escape is arena memory, under a //hot:frame function, that reaches a global, something that the
// function's receiver or parameters reach, a container, another arena, a channel, a goroutine, or a callee
// that keeps it:
//
//	//hot:frame
//	func (w *World) Update() {
//		w.frame.Reset()
//		w.nearest = arena.New[Hit](w.frame) // escape: the next Reset reuses this memory
//	}
//
// Copy the data out, or keep a handle. If the field is overwritten in every frame, mark it //hot:scratch.
// Returning arena memory is fine: the caller is checked.
//
// Kind dangling is a use after Reset, Rewind, Put or Remove, or a second Put. It needs no mark, and
// covers sync.Pool too:
//
//	buf := pool.Get().(*bytes.Buffer)
//	pool.Put(buf)
//	return buf.Len() // dangling: another goroutine may own buf by now
//
// Slices of pooled memory are followed into fields, lists, maps and channels. A reference count is trusted.
//
// Not checked: a release by another goroutine; Ring.At after Pop; arithmetic on uintptr; and the few others
// that docs/lifetimes.md lists. The run-time guards of package arena are for those.
package arenaescape

// Package arena supplies memory to code that must not allocate on the heap,
// such as a game's frame or an audio callback. Everything is reserved at
// set-up and has a fixed capacity.
//
// Choose by how long the memory must last:
//
//   - until the end of the frame: an [Arena];
//   - for a few frames: a [Rotation];
//   - until it is released, with one owner: a [Pool];
//   - until it is removed, with references from elsewhere: a [Table];
//   - in order of arrival: a [Ring].
//
// An arena takes values of any type. Those without pointers share one block of
// bytes. Each type with pointers needs a [Reserve], which gives it memory that
// the collector scans.
//
// A pointer that outlives its frame sees whatever is stored there next.
// zeroalloc-lint finds such pointers in the source, and the guards described at
// [Check] find them at run time.
//
// No type here is safe for concurrent use.
package arena

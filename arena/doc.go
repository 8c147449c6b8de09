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
//   - in order of arrival: a [Ring], or between two goroutines a [Queue];
//   - under a key: a [Map];
//   - in order of priority: a [Heap].
//
// [Sprintf] makes text in an arena, and [Workers] run a loop in parallel with
// an arena each.
//
// An arena takes values of any type. Those without pointers share one block of
// bytes. Each type with pointers needs a [Reserve], which gives it memory that
// the collector scans.
//
// Only [Queue] is safe for concurrent use, by one producer and one consumer.
//
// # Memory safety
//
// A program that uses a stale pointer is not memory safe, even if it never
// imports unsafe. A pointer, slice or string is stale after the Reset or Rewind
// that released its memory. That memory is then given to other values, of other
// types too, so a stale pointer can see a string change, or a bool that is
// neither true nor false. The compiler assumes that this cannot happen, and
// leaves out bounds checks on that ground: the program can then read or write
// any memory, as a C program does after free.
//
// A stale pointer into a [Pool], [Table] or [Ring] sees another value of its own
// type, which is wrong but memory safe.
//
// zeroalloc-lint finds stale pointers in the source, and the guards described at
// [Check] find them at run time. Neither finds them all.
package arena

// Package bench measures the command: beside go build after an edit, and on generated modules of growing
// size. It holds only tests and benchmarks; docs/benchmarks.md has the figures.
package bench

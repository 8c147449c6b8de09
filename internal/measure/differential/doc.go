// Package differential generates small programs, for a test that holds the linter to what they do when run.
//
// A program is one marked function. It reaches one subject, a statement that may or may not allocate, by
// way of random branches, calls, func values and interfaces. All else in it is meant to be free, so that no
// other finding can hide a missed one. The generator does not know which programs allocate: the test runs them.
//
// Further [Routes] are nested at random in those and in each other. Under a steady mark, a program counts as
// allocating if it never settles.
//
// A long run, a run of some routes that shrinks its first misses, and a second look at one program:
//
//	go test ./internal/measure/differential -v -timeout=0 -run=NoProgram -programs=100000 -shrink=0
//	go test ./internal/measure/differential -v -programs=1000 -routes=generics,steady -shrink=5
//	go test ./internal/measure/differential -v -programs=1 -seed=1234 -keep=/tmp/program
package differential

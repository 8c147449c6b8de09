// Package differential generates small programs, for a test that holds the linter to what they do when run.
//
// A program is one marked function. It reaches one subject, a statement that may or may not allocate, by
// way of random branches, calls, func values and interfaces. All else in it is meant to be free, so that no
// other finding can hide a missed one. The generator does not know which programs allocate: the test runs them.
//
// A long run, and a second look at one program:
//
//	go test ./internal/measure/differential -v -timeout=1h -programs=5000 -seed=1000
//	go test ./internal/measure/differential -v -programs=1 -seed=1234 -keep=/tmp/program
package differential

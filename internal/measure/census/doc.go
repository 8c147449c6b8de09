// Package census tests the linter on code that was not written for it. It marks every function of a package, runs
// the package's own tests with every allocation profiled, and fails if a function that is proved is seen to allocate.
//
// By default it takes a few small packages. docs/profiles.md has the command and the counts for a full run.
package census

package main

import "testing"

// TestVet runs the binary under the go command that runs the test: set GOTOOLCHAIN for another release.
func TestVet(t *testing.T) { runScripts(t, "testdata/vet") }

package main

import "testing"

func TestPreCommit(t *testing.T) { runScripts(t, "testdata/precommit") }

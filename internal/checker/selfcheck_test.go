package checker

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

func TestKnownVerdictsAreMeasured(t *testing.T) {
	run := exec.Command("go", "run", "testdata/selfcheck.go")
	run.Env = append(run.Environ(), "GOGC=off") // the collector allocates too
	out, err := run.CombinedOutput()
	if err != nil || strings.Count(string(out), "\n") != strings.Count(knownProgram, "//hot:frame") {
		t.Fatalf("not every root ran: %v\n%s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		if strings.HasPrefix(line, "clean") != strings.HasSuffix(line, " 0\n") {
			t.Errorf("measured %s", line)
		}
	}
}

func TestKnownVerdictsHold(t *testing.T) {
	targets := []string{""}
	if os.Getenv("CI") == "true" {
		targets = append(targets, "GOOS=js GOARCH=wasm", "GOOS=linux GOARCH=arm64", "GOOS=linux GOARCH=386")
	}
	for _, env := range targets {
		if err := checkKnownProgram(t.Context(), buildgraph.Config{Env: strings.Fields(env)}, knownProgram); err != nil {
			t.Errorf("%s: %v", env, err)
		}
	}
}

func TestWrongVerdictFails(t *testing.T) {
	for want, edit := range map[string][2]string{
		"finds [] in place of [box]":  {"kept.any = number", "kept.any = &number"},
		"finds [heap] in place of []": {"new(byte) } // want heap", "new(byte) }"},
	} {
		err := checkKnownProgram(t.Context(), buildgraph.Config{}, strings.Replace(knownProgram, edit[0], edit[1], 1))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says it %s", err, want)
		}
	}
}

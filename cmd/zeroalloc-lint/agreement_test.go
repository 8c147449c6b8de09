package main

import (
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestDriversAgree runs the fixtures of the analyzers through the real go vet, golangci-lint and command.
func TestDriversAgree(t *testing.T) {
	if err := buildBinary(); err != nil {
		t.Fatal(err)
	}
	lint, err := exec.LookPath(filepath.Join(binDir, "zeroalloc-lint"))
	if err != nil {
		t.Fatal(err)
	}
	const fixtures = "./testdata/src/..."
	vet := printedBy(t, "go", "vet", "-vettool="+lint, fixtures)
	if len(vet) == 0 {
		t.Fatal("go vet found nothing in the fixtures")
	}

	t.Run("golangci-lint", func(t *testing.T) {
		gcl := needGolangci(t)
		t.Setenv("GOLANGCI_LINT_CACHE", t.TempDir())
		got := printedBy(t, gcl, "run", "--config=golangci/.golangci.yml", "--enable-only=zeroalloc", "--path-mode=abs",
			"--output.text.print-issued-lines=false", "--allow-parallel-runners", fixtures)
		for _, f := range got {
			if !slices.Contains(vet, f) {
				t.Errorf("only golangci-lint reports %v", f)
			}
		}
		for _, f := range vet {
			if !slices.Contains(got, f) {
				t.Errorf("only go vet reports %v", f)
			}
		}
	})

	t.Run("command", func(t *testing.T) {
		entries, err := os.ReadDir("../../testdata/src")
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range entries {
			if !entry.IsDir() {
				continue
			}
			// One at a time, or the types of one fixture become call targets in another.
			dir := "testdata/src/" + entry.Name() + "/"
			inFixture := slices.DeleteFunc(slices.Clone(vet), func(f printed) bool { return !strings.HasPrefix(f.place, dir) })
			compareViews(t, printedBy(t, lint, "-test", "./"+dir+"..."), inFixture)
		}
	})
}

// compareViews allows the differences that the view of one package makes, and no others.
func compareViews(t *testing.T, command, vet []printed) {
	t.Helper()
	without := func(a, b []printed) []printed {
		return slices.DeleteFunc(slices.Clone(a), func(f printed) bool {
			return slices.ContainsFunc(b, func(g printed) bool { return f.place == g.place && f.kind == g.kind })
		})
	}
	// The command follows a call into another of the user's packages, where go vet stays at the call.
	moved := func(f printed, others []printed) bool {
		return slices.ContainsFunc(others, func(g printed) bool { return path.Dir(f.place) != path.Dir(g.place) })
	}
	onlyVet := without(vet, command)
	for _, f := range onlyVet {
		// An importer could supply a target that the command knows there is none of.
		if f.kind != "unknown" && !moved(f, command) {
			t.Errorf("only go vet reports %v", f)
		}
	}
	gaveUp := slices.ContainsFunc(onlyVet, func(f printed) bool { return f.kind == "unknown" })
	for _, f := range without(command, vet) {
		needsWholeProgram := f.kind == "noreset" || f.kind == "noreserve"
		if !gaveUp && !needsWholeProgram && !moved(f, onlyVet) {
			t.Errorf("only the command reports %v", f)
		}
	}
}

// A printed is a finding in a driver's output. Its place is relative to the repository.
type printed struct{ place, kind, message string }

var printedLine = regexp.MustCompile(`(?m)^(\S.*?\.go:\d+:\d+): (\w+): (.*?)(?: \[\d+\])?(?: \(zeroalloc\))?\r?$`)

// printedBy runs a driver in the repository's root, and holds its exit status to its output.
func printedBy(t *testing.T, program string, args ...string) []printed {
	t.Helper()
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir = repo
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	var findings []printed
	for _, m := range printedLine.FindAllStringSubmatch(string(out), -1) {
		f := printed{filepath.ToSlash(strings.TrimPrefix(m[1], repo+string(filepath.Separator))), m[2], m[3]}
		if slices.Contains(findings, f) {
			t.Errorf("%s repeats %v", filepath.Base(program), f)
		}
		findings = append(findings, f)
	}
	if cmd.ProcessState.ExitCode() != min(len(findings), 1) || strings.Contains(string(out), "cannot check ") {
		t.Fatalf("%v: %v, with %d findings:\n%s", cmd.Args, cmd.ProcessState, len(findings), out)
	}
	return findings
}

package main

import (
	"debug/buildinfo"
	goversion "go/version"
	"os"
	"os/exec"
	"runtime"
	"testing"
)

func TestGolangci(t *testing.T) {
	needGolangci(t)
	runScripts(t, "testdata/golangci")
}

// needGolangci returns the golangci-lint with our plugin that .ci/install-drivers builds.
func needGolangci(t *testing.T) string {
	t.Helper()
	path, err := exec.LookPath("custom-gcl")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal("custom-gcl is missing, and CI must have it: run .ci/install-drivers")
	} else if err != nil {
		t.Skip("custom-gcl is missing: run .ci/install-drivers")
	}
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if goversion.Compare(goversion.Lang(info.GoVersion), goversion.Lang(runtime.Version())) < 0 {
		t.Skipf("custom-gcl was built with %s, and cannot load the library of %s", info.GoVersion, runtime.Version())
	}
	return path
}

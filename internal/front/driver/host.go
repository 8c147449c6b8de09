package driver

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

// A Host is what the program that runs the analyzers knows of the build, and an analysis.Pass does not tell.
type Host struct {
	Dir       string   // where it ran the go command; "" if that is not known
	Flags     []string // its build flags, apart from GOFLAGS
	FactsOnly bool     // it will discard all diagnostics

	// go vet prints an analyzer's error once, and from then on replays an empty result from its cache.
	forgetsErrors bool
}

// guessHost recognizes a vet tool that someone else built from the analyzers.
func guessHost() Host {
	file := VetUnitFile(os.Args)
	if file == "" {
		return Host{}
	}
	unit, _ := ReadVetUnit(file) // the tool has read it already
	return Host{Flags: VetTags(), FactsOnly: unit.VetxOnly, forgetsErrors: true}
}

// A VetUnit is the part that matters here of go vet's description of one package.
type VetUnit struct {
	ImportPath, Dir string
	ModuleVersion   string // only from Go 1.26
	ImportMap       map[string]string
	PackageVetx     map[string]string
	Standard        map[string]bool
	VetxOnly        bool
}

// VetUnitFile returns the file that go vet names on the command line of its tool, or "".
func VetUnitFile(args []string) string {
	if len(args) > 0 && filepath.IsAbs(args[len(args)-1]) && filepath.Base(args[len(args)-1]) == "vet.cfg" {
		return args[len(args)-1]
	}
	return ""
}

// ReadVetUnit reads the file that VetUnitFile returns.
func ReadVetUnit(file string) (VetUnit, error) {
	var unit VetUnit
	data, err := os.ReadFile(file)
	if err != nil {
		return unit, err
	}
	if err := json.Unmarshal(data, &unit); err != nil {
		return unit, fmt.Errorf("reading %s: %w", file, err)
	}
	return unit, nil
}

// VetTags returns the -tags flag that go vet gave to this process, if any. Package unitchecker declares it.
func VetTags() (flags []string) {
	flag.Visit(func(f *flag.Flag) {
		// The literal stands for tags in GOFLAGS, which the go command will read again.
		if f.Name == "tags" && f.Value.String() != "<TagsFlag>" {
			flags = []string{"-tags=" + f.Value.String()}
		}
	})
	return flags
}

// Settings returns those settings of the go command that can change compiled code, as text for a cache key.
func Settings(ctx context.Context) ([]byte, error) {
	return buildgraph.Config{}.Go(ctx, "env",
		"GOVERSION", "GOOS", "GOARCH", "GOAMD64", "GOARM64", "GO386", "GOWASM", "GOEXPERIMENT", "GOFIPS140",
		"GOFLAGS", "CGO_ENABLED", "CC", "CGO_CFLAGS", "CGO_CPPFLAGS")
}

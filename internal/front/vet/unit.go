package vet

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/front/driver"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
)

// prepareUnit readies go vet's description of a package for package unitchecker, and reports whether only
// facts are wanted.
func prepareUnit(file string, args []string) (factsOnly bool, err error) {
	unit, err := driver.ReadVetUnit(file)
	if err != nil {
		return false, err
	}
	if failed := failedImport(unit); failed != "" {
		return false, fmt.Errorf("cannot check %s, because its import %s could not be checked", unit.ImportPath, failed)
	}
	if !unit.VetxOnly || !sharesCacheWithFullRun(unit, args) {
		return unit.VetxOnly, nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return false, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		return false, err
	}
	delete(fields, "VetxOnly")
	if data, err = json.Marshal(fields); err != nil {
		return false, err
	}
	return false, os.WriteFile(file, data, 0o666)
}

// failedImport returns an import on which the tool failed, or "". Its types are missing too.
func failedImport(unit driver.VetUnit) string {
	for _, path := range slices.Sorted(maps.Values(unit.ImportMap)) {
		if _, ok := unit.PackageVetx[path]; !ok && !unit.Standard[path] && path != "C" && path != "unsafe" {
			return path
		}
	}
	return ""
}

// sharesCacheWithFullRun reports whether the silence of a run for facts would later pass for a clean
// result on one of the user's packages. Go 1.26 caches both runs under one key.
func sharesCacheWithFullRun(unit driver.VetUnit, args []string) bool {
	version := os.Getenv("GOVERSION")
	if version != "" && !strings.Contains(version, "go1.26") {
		return false
	}
	// A full run that fixes files needs more from the cache, and we must not edit a package unasked.
	if slices.Contains(args, "-fix") && !slices.Contains(args, "-diff") {
		return false
	}
	// Package arena is nobody's own, even by a replace directive. Alone, it cannot be seen to run any clean-up.
	return unit.ModuleVersion == "" && unit.ImportPath != op.ArenaPath && !driver.InStandardLibrary(unit.ImportPath, unit.Dir)
}

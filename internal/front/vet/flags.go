package vet

import (
	"flag"
	"fmt"
	"go/build"
	"os"
	"slices"
	"strings"
)

// declareBuildFlags declares the build flags that change compiled code, since go vet passes on only those
// that its tool declares. It returns where they are collected, in order. Package unitchecker declares -tags.
func declareBuildFlags(set *flag.FlagSet) *[]string {
	var given []string
	collect := func(name string) func(string) error {
		return func(value string) error {
			// The literal stands for a -toolexec in GOFLAGS, which the go command will read again.
			if value != "<StringsFlag>" {
				given = append(given, "-"+name+"="+value)
			}
			return nil
		}
	}
	const usage = "as for go build"
	for _, name := range []string{"asan", "linkshared", "msan", "race", "trimpath"} {
		set.BoolFunc(name, usage, collect(name))
	}
	for _, name := range []string{"asmflags", "buildmode", "compiler", "gcflags", "mod", "modfile", "overlay", "pgo", "toolexec"} {
		set.Func(name, usage, collect(name))
	}
	return &given
}

// refuseRelativePatterns fails on a flag such as -gcflags=./world=-N. go vet does not tell its tool where it
// runs, and a pattern that matches nothing from another directory would be ignored in silence.
func refuseRelativePatterns(flags []string) error {
	for _, f := range slices.Concat(flags, strings.Fields(os.Getenv("GOFLAGS"))) {
		name, value, _ := strings.Cut(strings.TrimLeft(f, `'"-`), "=")
		pattern, _, _ := strings.Cut(strings.TrimSpace(value), "=")
		if (name == "gcflags" || name == "asmflags") && build.IsLocalImport(pattern) {
			return fmt.Errorf("-%s has the relative pattern %s: under go vet, write an import path", name, pattern)
		}
	}
	return nil
}

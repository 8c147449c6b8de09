// Package vet lets the command serve as the tool of go vet -vettool.
package vet

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/zeroalloc/zeroalloc/analyzers"
	"github.com/zeroalloc/zeroalloc/internal/front/driver"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

// Invoked reports whether go vet started the process, given its arguments without the program's name.
func Invoked(args []string) bool {
	return slices.Equal(args, []string{"-flags"}) || slices.Equal(args, []string{"-V=full"}) || driver.VetUnitFile(args) != ""
}

// Main answers go vet, and exits.
func Main() {
	// The engine must run the go command that runs vet, which need not be the one on PATH.
	if root := os.Getenv("GOROOT"); root != "" {
		os.Setenv("PATH", filepath.Join(root, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	args := os.Args[1:]
	if slices.Equal(args, []string{"-V=full"}) {
		exitOn(printVersion())
		os.Exit(0)
	}

	var factsOnly bool
	if file := driver.VetUnitFile(args); file != "" {
		var err error
		factsOnly, err = prepareUnit(file, args)
		exitOn(err)
	}
	flag.CommandLine = flag.NewFlagSet(os.Args[0], flag.ExitOnError)
	buildFlags := declareBuildFlags(flag.CommandLine)
	checker := driver.NewChecker(func() driver.Host {
		if !factsOnly {
			exitOn(refuseRelativePatterns(*buildFlags))
		}
		return driver.Host{Flags: slices.Concat(driver.VetTags(), *buildFlags), FactsOnly: factsOnly}
	})
	var reporters []*analysis.Analyzer
	for _, a := range analyzers.All() {
		reporters = append(reporters, rebind(a, checker))
	}
	unitchecker.Main(reporters...)
}

// rebind returns a copy of a reporter that uses another checker, and ends the process on an error.
// go vet prints an error that is returned to it only once, and from then on replays an empty result.
func rebind(reporter, checker *analysis.Analyzer) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: reporter.Name, Doc: reporter.Doc, URL: reporter.URL,
		Requires: []*analysis.Analyzer{checker},
		Run: func(pass *analysis.Pass) (any, error) {
			result, err := reporter.Run(pass)
			exitOn(err)
			return result, nil
		},
	}
}

// printVersion prints the tool's part of go vet's cache keys. go vet asks for it once, before any package,
// which makes this the place to refuse a toolchain with one message.
func printVersion() error {
	if _, err := buildgraph.FindToolchain(context.Background(), buildgraph.Config{AllowUntested: true}); err != nil {
		return err
	}
	settings, err := driver.Settings(context.Background())
	if err != nil {
		return err
	}
	path, err := os.Executable()
	if err != nil {
		return err
	}
	executable, err := os.Open(path)
	if err != nil {
		return err
	}
	defer executable.Close()
	sum := sha256.New()
	sum.Write(settings)
	if _, err := io.Copy(sum, executable); err != nil {
		return err
	}
	_, err = fmt.Printf("zeroalloc-lint version devel buildID=%x\n", sum.Sum(nil))
	return err
}

// exiting keeps analyzers that fail together from repeating the message.
var exiting sync.Mutex

func exitOn(err error) {
	if err != nil {
		exiting.Lock()
		fmt.Fprintln(os.Stderr, "zeroalloc-lint:", err)
		os.Exit(2)
	}
}

package arenausage

import (
	_ "embed"

	"golang.org/x/tools/go/analysis"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/front/driver"
)

//go:embed doc.go
var doc string

// Analyzer reports findings of the kinds noreset and noreserve.
var Analyzer = &analysis.Analyzer{
	Name:     "arenausage",
	Doc:      driver.Manual("arenausage", doc),
	URL:      "https://pkg.go.dev/github.com/zeroalloc/zeroalloc/analyzers/arenausage",
	Requires: []*analysis.Analyzer{driver.Checker},
	Run:      driver.Reporter(finding.NoReset.Set() | finding.NoReserve.Set()),
}

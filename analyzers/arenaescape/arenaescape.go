package arenaescape

import (
	_ "embed"

	"golang.org/x/tools/go/analysis"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/front/driver"
)

//go:embed doc.go
var doc string

// Analyzer reports findings of the kinds escape and dangling.
var Analyzer = &analysis.Analyzer{
	Name:     "arenaescape",
	Doc:      driver.Manual("arenaescape", doc),
	URL:      "https://pkg.go.dev/github.com/zeroalloc/zeroalloc/analyzers/arenaescape",
	Requires: []*analysis.Analyzer{driver.Checker},
	Run:      driver.Reporter(finding.Escape.Set() | finding.Dangling.Set()),
}

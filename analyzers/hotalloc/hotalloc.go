package hotalloc

import (
	_ "embed"

	"golang.org/x/tools/go/analysis"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/front/driver"
)

//go:embed doc.go
var doc string

// Analyzer reports findings of the kinds heap, box, string, growth and unknown.
var Analyzer = &analysis.Analyzer{
	Name:     "hotalloc",
	Doc:      driver.Manual("hotalloc", doc),
	URL:      "https://pkg.go.dev/github.com/zeroalloc/zeroalloc/analyzers/hotalloc",
	Requires: []*analysis.Analyzer{driver.Checker},
	Run:      driver.Reporter(finding.Allocations &^ finding.Closure.Set()),
}

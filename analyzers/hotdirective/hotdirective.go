package hotdirective

import (
	_ "embed"

	"golang.org/x/tools/go/analysis"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/front/driver"
)

//go:embed doc.go
var doc string

// Analyzer reports findings of the kind directive.
var Analyzer = &analysis.Analyzer{
	Name:     "hotdirective",
	Doc:      driver.Manual("hotdirective", doc),
	URL:      "https://pkg.go.dev/github.com/zeroalloc/zeroalloc/analyzers/hotdirective",
	Requires: []*analysis.Analyzer{driver.Checker},
	Run:      driver.Reporter(finding.Directive.Set()),
}

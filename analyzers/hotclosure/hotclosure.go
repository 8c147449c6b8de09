package hotclosure

import (
	_ "embed"

	"golang.org/x/tools/go/analysis"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/front/driver"
)

//go:embed doc.go
var doc string

// Analyzer reports findings of the kind closure.
var Analyzer = &analysis.Analyzer{
	Name:     "hotclosure",
	Doc:      driver.Manual("hotclosure", doc),
	URL:      "https://pkg.go.dev/github.com/zeroalloc/zeroalloc/analyzers/hotclosure",
	Requires: []*analysis.Analyzer{driver.Checker},
	Run:      driver.Reporter(finding.Closure.Set()),
}

// Package analyzers lists the zeroalloc analyzers, for programs built on golang.org/x/tools/go/analysis.
//
// They share one check of each package, so running all costs no more than running one. That check reads
// compiled code: it needs the go command on PATH and the package's files on disk, and takes build flags
// from GOFLAGS. If that gives other files than the program has loaded, the analyzers fail.
//
// An analyzer sees one package and its imports. It reports at the last line of a path that is in that
// package, and its message, which starts with the kind of the finding, names the real site.
package analyzers

import (
	"golang.org/x/tools/go/analysis"

	"github.com/zeroalloc/zeroalloc/analyzers/arenaescape"
	"github.com/zeroalloc/zeroalloc/analyzers/arenausage"
	"github.com/zeroalloc/zeroalloc/analyzers/hotalloc"
	"github.com/zeroalloc/zeroalloc/analyzers/hotclosure"
	"github.com/zeroalloc/zeroalloc/analyzers/hotdirective"
)

// All returns the analyzers in a new slice. Each kind of finding is reported by exactly one of them.
func All() []*analysis.Analyzer {
	return []*analysis.Analyzer{
		hotalloc.Analyzer,
		hotclosure.Analyzer,
		hotdirective.Analyzer,
		arenaescape.Analyzer,
		arenausage.Analyzer,
	}
}

package output

import (
	"cmp"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// ranked returns the findings for a reader who sees only the first few: the most objects measured, then the
// worst class, and then the shortest chain. Ties keep their order.
func ranked(findings []finding.Finding) []finding.Finding {
	objects := func(f finding.Finding) int64 { return cmp.Or(f.Measured, new(finding.Measured)).Objects }
	return slices.SortedStableFunc(slices.Values(findings), func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(objects(b), objects(a)), cmp.Compare(a.Class, b.Class), cmp.Compare(len(a.Chain), len(b.Chain)))
	})
}

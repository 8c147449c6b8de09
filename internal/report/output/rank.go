package output

import (
	"cmp"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// ranked returns the findings for a reader who sees only the first few: the worst class first, and then the
// shortest chain. Ties keep their order.
func ranked(findings []finding.Finding) []finding.Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(len(a.Chain), len(b.Chain)))
	})
}

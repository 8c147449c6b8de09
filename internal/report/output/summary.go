package output

import (
	"fmt"
	"go/token"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/report/ranking"
)

// A Run is a report after the command has applied its baseline.
type Run struct {
	finding.Report
	Version   string // of the linter
	Baselined int    // findings that the baseline hides
	Gone      []Gone
	Top       *ranking.Top // only when asked for
}

// A Gone is an entry of the baseline whose finding no longer occurs.
type Gone struct {
	Pos        token.Position // in the baseline
	Kind       finding.Kind
	Func, Expr string
}

// Describe returns a line that cannot be taken for a finding.
func (g Gone) Describe(p Paths) string {
	text := fmt.Sprintf("gone: %s %s", g.Kind, g.Expr)
	if g.Func != "" {
		text += " in " + g.Func
	}
	return oneLine(fmt.Sprintf("%s (%s)", text, p.line(g.Pos)))
}

// Summary returns the one line that counts what was checked and found.
func Summary(r Run) string {
	s := r.Summary
	text := fmt.Sprintf("%s, %s checked, %s, %d waived",
		Count(s.Roots, "root"), Count(s.Functions, "function"), Count(len(r.Findings), "finding"), s.Waived)
	if s.Roots == 0 && s.Uninstantiated == 0 {
		text = "no //hot:frame marks in these packages, so nothing was checked for allocations"
		if len(r.Findings) > 0 {
			text += "; " + Count(len(r.Findings), "other finding")
		}
	}
	if r.Baselined > 0 {
		text += fmt.Sprintf(", %d in the baseline", r.Baselined)
	}
	if len(r.Gone) > 0 {
		text += fmt.Sprintf(", %d gone (-update-baseline drops them)", len(r.Gone))
	}
	if s.Tolerated > 0 {
		text += fmt.Sprintf(", %d tolerated outside the steady state", s.Tolerated)
	}
	if s.Uninstantiated > 0 {
		text += fmt.Sprintf("; %s not checked (never instantiated)", Count(s.Uninstantiated, "generic root"))
	}
	if len(r.Findings) >= manyFindings && r.Top == nil {
		text += "; -top 10 shows where to start"
	}
	return text
}

// Count returns "1 root" or "2 roots".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

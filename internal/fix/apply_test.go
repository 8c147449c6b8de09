package fix

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

func TestPlan(t *testing.T) {
	const text = "package p\n\nvar a, b = 1, 2\n"
	one := strings.Index(text, "1")
	type edits = []finding.Edit
	for _, test := range []struct {
		name  string
		fixes []edits
		want  string // the last line, or part of the error
		fixed int
	}{
		{"apart", []edits{{{Start: one + 3, End: one + 4, Text: "20"}}, {{Start: one, End: one + 1, Text: "10"}}}, "var a, b = 10, 20", 2},
		{"repeated", []edits{{{Start: one, End: one, Text: "-"}}, {{Start: one, End: one, Text: "-"}}}, "var a, b = -1, 2", 2},
		{"overlapping", []edits{{{Start: one, End: one + 4, Text: "3, 4"}}, {{Start: 8, End: 9, Text: "q"}, {Start: one + 3, End: one + 4, Text: "5"}}}, "package p\n\nvar a, b = 3, 4", 1},
		{"past the end", []edits{{{Start: one, End: 100}}}, "may have changed since it was checked", 0},
		{"breaks the syntax", []edits{{{Start: one, End: one + 1, Text: "("}}}, "may have changed since it was checked", 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "p.go")
			must(t, os.WriteFile(file, []byte(text), 0o666))
			findings := []finding.Finding{{}}
			for _, fix := range test.fixes {
				for i := range fix {
					fix[i].File = file
				}
				findings = append(findings, finding.Finding{Fix: &finding.Fix{Edits: fix}})
			}
			changes, fixed, err := Plan(findings)
			var got string
			if err != nil {
				got = err.Error()
			} else {
				got = string(changes[0].New)
			}
			if !strings.Contains(got, test.want) || fixed != test.fixed {
				t.Errorf("fixed %d, giving %q; want %d and %q", fixed, got, test.fixed, test.want)
			}
			if now, _ := os.ReadFile(file); string(now) != text {
				t.Errorf("Plan wrote to the file")
			}
		})
	}
}

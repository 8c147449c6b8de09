package fix

import (
	"crypto/sha256"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/report/atomicfile"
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
		{"past the end", []edits{{{Start: one, End: 100}}}, "does not fit", 0},
		{"breaks the syntax", []edits{{{Start: one, End: one + 1, Text: "("}}}, "cannot fix", 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "p.go")
			must(t, os.WriteFile(file, []byte(text), 0o666))
			findings := []finding.Finding{{}}
			for _, fix := range test.fixes {
				for i := range fix {
					fix[i].File, fix[i].Checked = file, sha256.Sum256([]byte(text))
				}
				findings = append(findings, finding.Finding{Fix: &finding.Fix{Edits: fix}})
			}
			changes, _, err := Plan(findings)
			got, fixed := "", 0
			if err != nil {
				got = err.Error()
			} else {
				got, fixed = string(changes[0].New), changes[0].Fixed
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

func TestSavedFileIsLeftAlone(t *testing.T) {
	const checked, saved = "package p\n\n// one\nvar a int\n", "package p\n\n// two\nvar a int\n"
	file := filepath.Join(t.TempDir(), "p.go")
	findings := []finding.Finding{{Fix: &finding.Fix{Edits: []finding.Edit{
		{File: file, Start: 11, End: 18, Checked: sha256.Sum256([]byte(checked))},
	}}}}
	must(t, os.WriteFile(file, []byte(checked), 0o666))
	planned, _, err := Plan(findings)
	must(t, err)

	must(t, os.WriteFile(file, []byte(saved), 0o666))
	if err := planned[0].Write(); !errors.Is(err, atomicfile.ErrChanged) {
		t.Errorf("a save after the plan: got the error %v", err)
	}
	if changes, stale, err := Plan(findings); len(changes) != 0 || len(stale) != 1 || err != nil {
		t.Errorf("a save before the plan: got %v, %v and %v", changes, stale, err)
	}
	if now, _ := os.ReadFile(file); string(now) != saved {
		t.Errorf("the file now holds %q", now)
	}
}

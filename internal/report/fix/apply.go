package fix

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/report/atomicfile"
)

// A Change is the content of a file before and after its fixes.
type Change struct {
	File     string
	Old, New []byte
	Fixed    int // findings that it mends
}

// Plan works out the fixes of the findings, and names the files that it leaves alone because they have
// changed since they were checked. It writes nothing. A fix that overlaps an earlier one is left out whole;
// one that repeats it is made once.
func Plan(findings []finding.Finding) (changes []Change, stale []string, err error) {
	edits, fixed := map[string][]finding.Edit{}, map[string]int{}
	for _, f := range findings {
		if f.Fix == nil || slices.ContainsFunc(f.Fix.Edits, func(e finding.Edit) bool { return conflicts(e, edits[e.File]) }) {
			continue
		}
		fixed[f.Fix.Edits[0].File]++
		for _, e := range f.Fix.Edits {
			if !slices.Contains(edits[e.File], e) {
				edits[e.File] = append(edits[e.File], e)
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(edits)) {
		c := Change{File: file, Fixed: fixed[file]}
		if c.Old, err = os.ReadFile(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, nil, err
		}
		now := sha256.Sum256(c.Old)
		if slices.ContainsFunc(edits[file], func(e finding.Edit) bool { return e.Checked != now }) {
			stale = append(stale, file)
			continue
		}
		if c.New, err = apply(c.Old, edits[file]); err != nil {
			return nil, nil, fmt.Errorf("cannot fix %s: %w", file, err)
		}
		changes = append(changes, c)
	}
	return changes, stale, nil
}

func conflicts(e finding.Edit, others []finding.Edit) bool {
	return slices.ContainsFunc(others, func(o finding.Edit) bool {
		return o != e && (e.Start < o.End && o.Start < e.End || e.Start == o.Start)
	})
}

func apply(old []byte, edits []finding.Edit) ([]byte, error) {
	slices.SortStableFunc(edits, func(a, b finding.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var text []byte
	done := 0
	for _, e := range edits {
		if e.Start < done || e.End < e.Start || e.End > len(old) {
			return nil, fmt.Errorf("an edit of bytes %d to %d does not fit", e.Start, e.End)
		}
		text = append(append(text, old[done:e.Start]...), withLineEnds(e.Text, old)...)
		done = e.End
	}
	text = append(text, old[done:]...)
	_, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	return text, err
}

// withLineEnds returns text with the line ends of a file's first line.
func withLineEnds(text string, file []byte) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if first, _, _ := bytes.Cut(file, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// Diff returns the change as a patch, which calls the file name.
func (c Change) Diff(name string) []byte { return diff.Diff("a/"+name, c.Old, "b/"+name, c.New) }

// Write replaces the file, or returns atomicfile.ErrChanged if it no longer holds the old text.
func (c Change) Write() error { return atomicfile.Swap(c.File, c.Old, c.New) }

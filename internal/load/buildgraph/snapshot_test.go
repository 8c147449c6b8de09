package buildgraph_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

func TestSnapshot(t *testing.T) {
	c := buildgraph.Config{Dir: write(t, ""), Patterns: []string{"./high"}}
	for _, edit := range []struct {
		file, text string // no text removes the file
		counts     bool
	}{
		{"low/low.go", "package low\nimport _ \"dep/sub\"\n\n", true},
		{"low/new.go", "package low", true},
		{"low/new.go", "", true},
		{"low/new.h", "// a header", true},
		{"dep/sub/sub.go", "package sub", true},
		{"go.mod", "module m\ngo 1.25\nrequire dep v1.2.3\nreplace dep => ./dep\n", true},
		{"low/low_test.go", "package low", false},
		{"low/.#low.go", "an editor's lock", false},
		{"low/findings.txt", "our own output", false},
		{"plain/plain.go", "package plain", false},
	} {
		snapshot, path := load(t, c)[0].Snapshot, filepath.Join(c.Dir, edit.file)
		if edit.text != "" {
			save(t, path, edit.text)
		} else if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
		expect(t, edit.file, errors.Is(snapshot.Verify(), buildgraph.ErrChanged), edit.counts)
	}
}

func TestWithBuildsChecksAgain(t *testing.T) {
	c := buildgraph.Config{Dir: write(t, ""), Patterns: []string{"./plain"}}
	for saves, want := range []int{1, 2, 3, 0} {
		checks := 0
		got, err := buildgraph.WithBuilds(t.Context(), c, func([]*buildgraph.Build) (int, error) {
			if checks++; checks <= saves {
				save(t, filepath.Join(c.Dir, "plain/plain.go"), fmt.Sprint("package plain //", saves, checks))
				panic("no such line")
			}
			return checks, nil
		})
		expect(t, "the check that counts", got, want)
		expect(t, "gave up", errors.Is(err, buildgraph.ErrChanged), want == 0)
	}
}

package bench

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

var (
	editModule = flag.String("module", "testdata/game", "the module that the benchmarks of edits and saves copy")
	editFile   = flag.String("file", "space/space.go", "the file in it that gets a new line")
)

func copyModule(b *testing.B) string {
	dir := b.TempDir()
	if err := os.CopyFS(dir, os.DirFS(*editModule)); err != nil {
		b.Fatal(err)
	}
	return dir
}

// BenchmarkEdit adds a line of code before each run, in turns for go build and for the linter.
func BenchmarkEdit(b *testing.B) {
	linter, dir := buildLinter(b), copyModule(b)
	path := filepath.Join(dir, *editFile)
	original, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	afterEdit := func(program string, args ...string) cost {
		// A line that the build cache has never seen, and that makes importers compile again.
		edited := fmt.Sprintf("%s\nfunc Edited() int64 { return %d }\n", original, time.Now().UnixNano())
		if err := os.WriteFile(path, []byte(edited), 0o666); err != nil {
			b.Fatal(err)
		}
		c, _ := run(b, dir, program, args...)
		return c
	}
	afterEdit(linter, "./...")
	var builds, lints []cost
	for b.Loop() {
		builds, lints = append(builds, afterEdit("go", "build", "./...")), append(lints, afterEdit(linter, "./..."))
	}
	lint := median(lints)
	lint.report(b)
	b.ReportMetric(lint.wall.Seconds()/median(builds).wall.Seconds(), "x-build")
}

package golangci

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/zeroalloc/zeroalloc/internal/front/driver"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

// cacheKeyAnalyzer returns an analyzer that does nothing but have a name. golangci-lint keys its cache
// on Go files and the names of analyzers, and so would replay a result for another target, other compiler
// flags or other assembly. The name is a digest of those.
func cacheKeyAnalyzer() *analysis.Analyzer {
	sum := sha256.New()
	if err := describeBuild(sum); err != nil {
		io.WriteString(sum, rand.Text()) // no cached result can be trusted
	}
	return &analysis.Analyzer{
		Name: fmt.Sprintf("%s_%x", linterName, sum.Sum(nil)[:12]),
		Doc:  "keep the results for different builds apart in the cache",
		Run:  func(*analysis.Pass) (any, error) { return nil, nil },
	}
}

func describeBuild(w io.Writer) error {
	settings, err := driver.Settings(context.Background())
	if err != nil {
		return err
	}
	w.Write(settings)
	// A module with a version never changes; the main modules and local replacements may.
	const editableModule = "{{with .Module}}{{if or .Main (and .Replace (not .Replace.Version))}}{{.Dir}}{{end}}{{end}}"
	out, err := buildgraph.Config{}.Go(context.Background(), "list", "-e", "-deps", "-f", editableModule, "work")
	if err != nil {
		return err
	}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(out)))) {
		if dir := strings.TrimRight(line, "\r\n"); dir != "" {
			if err := describeOtherSources(w, dir); err != nil {
				return err
			}
		}
	}
	return nil
}

// describeOtherSources covers a whole module, since the build tags that pick its packages are not known yet.
func describeOtherSources(w io.Writer, moduleDir string) error {
	return fs.WalkDir(os.DirFS(moduleDir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.IsDir() || !buildgraph.IsOtherSource(entry.Name()):
			return nil
		}
		data, err := os.ReadFile(filepath.Join(moduleDir, path))
		fmt.Fprintf(w, "%q %x\n", path, sha256.Sum256(data))
		return err
	})
}

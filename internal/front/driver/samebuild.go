package driver

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

// sameBuild returns the package, among those that the engine checked, that the host is analyzing.
// It fails unless both saw the same Go files, there and in every import outside the standard library:
// a verdict on another build says nothing of this one.
func sameBuild(checked []*buildgraph.Package, name string, sources []source, imports map[string]summary) (*buildgraph.Package, error) {
	hasTests := holdsTests(sources)
	i := slices.IndexFunc(checked, func(p *buildgraph.Package) bool {
		return p.Name == name && slices.ContainsFunc(p.Files, isTestFile) == hasTests
	})
	if i < 0 {
		return nil, fmt.Errorf("it lacks %s", filepath.Base(sources[len(sources)-1].path))
	}
	pkg := checked[i]
	onDisk, err := readFromDisk(pkg.Files)
	if err != nil {
		return nil, err
	}
	if err := sameFiles(onDisk, sources); err != nil {
		return nil, err
	}
	digests := goFileDigests{}
	for _, written := range slices.Sorted(maps.Keys(pkg.Imports)) {
		imported := pkg.Imports[written]
		if imports[imported.Path].Tested && !hasTests {
			continue // a test's helper, which is analyzed over the test files and checked as it ships
		}
		if got, err := digests.of(imported); err != nil {
			return nil, err
		} else if got != imports[imported.Path].GoFiles {
			return nil, fmt.Errorf("the files of %s, or of a package that it imports, differ", imported.Path)
		}
	}
	return pkg, nil
}

func holdsTests(sources []source) bool {
	return slices.ContainsFunc(sources, func(s source) bool { return isTestFile(s.path) })
}

func sameFiles(checked, analyzed []source) error {
	unmatched := map[string]digest{}
	for _, s := range checked {
		unmatched[filepath.Base(s.path)] = s.contents
	}
	for _, s := range analyzed {
		name := filepath.Base(s.path)
		if contents, ok := unmatched[name]; !ok {
			return fmt.Errorf("it lacks %s", name)
		} else if contents != s.contents {
			return fmt.Errorf("%s differs", name)
		}
		delete(unmatched, name)
	}
	if len(unmatched) > 0 {
		return fmt.Errorf("it also has %s", slices.Min(slices.Collect(maps.Keys(unmatched))))
	}
	return nil
}

// goFileDigests computes summary.GoFiles from the engine's build graph.
type goFileDigests map[*buildgraph.Package]digest

func (known goFileDigests) of(pkg *buildgraph.Package) (digest, error) {
	if d, ok := known[pkg]; ok || pkg.Standard {
		return d, nil
	}
	sources, err := readFromDisk(pkg.Files)
	if err != nil {
		return digest{}, err
	}
	var below []digest
	for _, imported := range pkg.Imports {
		d, err := known.of(imported)
		if err != nil {
			return digest{}, err
		}
		below = append(below, d)
	}
	known[pkg] = digestOf(sources, below)
	return known[pkg], nil
}

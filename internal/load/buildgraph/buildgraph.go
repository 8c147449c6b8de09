// Package buildgraph asks the go command which packages make up a program, and where their source and
// compiled code lie.
package buildgraph

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// A Build is a set of packages compiled to link together. No two have the same import path.
type Build struct {
	Toolchain Toolchain
	Snapshot  *Snapshot  // shared by the builds of one Load
	Packages  []*Package // each after its imports
	Test      bool       // a test binary: only what its _test.go files declare is new in it
	byPath    map[string]*Package
}

// A Package is one package as it was compiled.
type Package struct {
	Index     int // in Build.Packages
	Path      string
	Name      string
	Dir       string
	Module    string   // its path; "" outside any
	Trimmed   string   // Dir as object files spell it under -trimpath
	BuildID   string   // changes whenever the compiled code, the source text or any package below it does
	Archive   string   // its compiled code; "" for package unsafe
	Export    string   // its types, for package gcexportdata
	GoVersion string   // language version, as "go1.26.0"; "" for the toolchain's own
	Files     []string // Go files as the user wrote them
	Compiled  []string // Go files as the compiler saw them, after cgo
	Assembly  []string // assembly files and their headers

	Imports   map[string]*Package // by the path in the import declaration
	Importers []*Package

	Standard bool
	User     bool // in one of the user's own modules
	Given    bool // matched by a pattern
}

// Package returns the package with an import path, or nil.
func (b *Build) Package(path string) *Package { return b.byPath[path] }

// Dependents returns p and every package that imports it, directly or not, in build order.
func (p *Package) Dependents() []*Package {
	all, seen := []*Package{p}, map[*Package]bool{p: true}
	for i := 0; i < len(all); i++ {
		for _, q := range all[i].Importers {
			if !seen[q] {
				seen[q] = true
				all = append(all, q)
			}
		}
	}
	slices.SortFunc(all, func(a, b *Package) int { return a.Index - b.Index })
	return all
}

// Load compiles the packages that c names. Most programs are one Build. A test binary is a Build of its
// own, and so is a main package with a profile, because each compiles shared imports differently.
//
// The source on disk is what was compiled, for as long as the builds' Snapshot verifies.
func Load(ctx context.Context, c Config) ([]*Build, error) {
	var earlier *Snapshot
	for attempt := 1; ; attempt++ {
		start := time.Now()
		toolchain, all, err := compile(ctx, c)
		if err != nil {
			return nil, err
		}
		snapshot := takeSnapshot(all, toolchain, c.Tests, start)
		if err := snapshot.verifyListing(earlier); err == nil {
			return split(toolchain, snapshot, all)
		} else if attempt == attempts {
			return nil, err
		}
		earlier = snapshot
	}
}

func compile(ctx context.Context, c Config) (Toolchain, []*listed, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var all []*listed
	var listing errgroup.Group
	listing.Go(func() (err error) {
		all, err = list(ctx, c)
		return err
	})
	toolchain, err := FindToolchain(ctx, c)
	if err != nil {
		cancel()
	}
	if err := cmp.Or(err, listing.Wait()); err != nil {
		return toolchain, nil, err
	}
	return toolchain, all, findArchives(ctx, c, toolchain, all)
}

// A listing is the output of go list, indexed.
type listing struct {
	toolchain    Toolchain
	snapshot     *Snapshot
	byID         map[string]*listed
	given        map[string]bool // import paths
	givenModules map[string]bool
}

func split(toolchain Toolchain, snapshot *Snapshot, all []*listed) ([]*Build, error) {
	l := listing{toolchain, snapshot, indexByID(all), map[string]bool{}, map[string]bool{}}
	var plain, special []*listed
	for _, p := range all {
		if p.DepOnly || p.isVariant() {
			continue
		}
		l.given[p.ImportPath] = !isTestMain(p)
		if p.Module != nil {
			l.givenModules[p.Module.Path] = true
		}
		if slices.ContainsFunc(p.Imports, func(id string) bool { return strings.HasSuffix(id, "]") }) {
			special = append(special, p)
		} else {
			plain = append(plain, p)
		}
	}
	var builds []*Build
	for _, top := range special {
		b, err := l.build([]*listed{top})
		if err != nil {
			return nil, err
		}
		if b.Test = isTestMain(top); b.Test {
			tested := strings.TrimSuffix(top.ImportPath, ".test")
			for _, p := range b.Packages {
				p.Given = p.Path == tested || p.Path == tested+"_test"
				p.User = p.User || p.Given
			}
		} else {
			plain = slices.DeleteFunc(plain, func(p *listed) bool { return b.Package(p.ImportPath) != nil })
		}
		builds = append(builds, b)
	}
	b, err := l.build(plain)
	return append([]*Build{b}, builds...), err
}

func isTestMain(p *listed) bool {
	return p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test") && len(p.Match) == 0
}

// build returns tops with all that they import.
func (l listing) build(tops []*listed) (*Build, error) {
	b := &Build{Toolchain: l.toolchain, Snapshot: l.snapshot, byPath: map[string]*Package{}}
	var add func(p *listed) (*Package, error)
	add = func(p *listed) (*Package, error) {
		if pkg := b.byPath[p.path()]; pkg != nil {
			return pkg, nil
		}
		if p.archive == "" && p.hasCode() {
			return nil, fmt.Errorf("the go command names no compiled code for package %s", p.ImportPath)
		}
		pkg := l.newPackage(p)
		b.byPath[pkg.Path] = pkg
		// The go command's ID covers the package's text, but of its imports only what reaches the compiler.
		sum := sha256.New()
		fmt.Fprintln(sum, p.path(), p.Dir, p.BuildID, p.archive)
		written := map[string]string{}
		for path, id := range p.ImportMap {
			written[id] = path
		}
		for _, id := range p.Imports {
			if l.byID[id] == nil { // "C"
				continue
			}
			dep, err := add(l.byID[id])
			if err != nil {
				return nil, err
			}
			pkg.Imports[cmp.Or(written[id], dep.Path)] = dep
			dep.Importers = append(dep.Importers, pkg)
			fmt.Fprintln(sum, dep.BuildID)
		}
		pkg.BuildID = hex.EncodeToString(sum.Sum(nil)[:16])
		pkg.Index = len(b.Packages)
		b.Packages = append(b.Packages, pkg)
		return pkg, nil
	}
	for _, top := range tops {
		if _, err := add(top); err != nil {
			return nil, err
		}
	}
	return b, nil
}

func (l listing) newPackage(p *listed) *Package {
	pkg := &Package{
		Path: p.path(), Name: p.Name, Dir: p.Dir, Trimmed: p.path(), Archive: p.archive, Export: p.Export,
		Files: p.inDir(p.GoFiles, p.CgoFiles), Compiled: p.inDir(p.CompiledGoFiles), Assembly: p.inDir(p.SFiles, p.HFiles),
		Imports: map[string]*Package{}, Standard: p.Standard, Given: l.given[p.path()],
	}
	pkg.User = pkg.Given
	if m := p.Module; m != nil {
		pkg.Module = m.Path
		pkg.User = pkg.Given || m.Main || l.givenModules[m.Path]
		pkg.GoVersion = "go" + cmp.Or(m.GoVersion, "1.16") // the go command's default
		if m.Version != "" {
			pkg.Trimmed = m.Path + "@" + m.Version + strings.TrimPrefix(pkg.Path, m.Path)
		}
	}
	return pkg
}

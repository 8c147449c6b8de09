// Package fix finds edits that remove an allocation and cannot change behaviour, and applies edits to files.
package fix

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A rewrite replaces one expression.
type rewrite struct {
	node    ast.Node
	text    string
	message string
	needs   []string       // import paths that text refers to
	drops   *types.PkgName // an import of which node holds one use, and text none
}

// A rule returns the rewrite of a node, or nil. It looks at syntax first, because types are costly.
type rule func(*file, ast.Node) *rewrite

var rules = []rule{sortFunc, appendInt, rangeString}

// Suggest sets the Fix of each allocation finding that has none, where it can prove one safe.
func Suggest(prog *source.Program, findings []finding.Finding) {
	byFile := map[string][]*finding.Finding{}
	for i, f := range findings {
		if f.Fix == nil && f.Kind != finding.Unknown && finding.Allocations.Has(f.Kind) {
			byFile[f.Pos.Filename] = append(byFile[f.Pos.Filename], &findings[i])
		}
	}
	source.Each(slices.DeleteFunc(slices.Clone(prog.Packages), func(pkg *source.Package) bool {
		return !pkg.User || pkg.Standard || !slices.ContainsFunc(pkg.Compiled, func(name string) bool { return len(byFile[name]) > 0 })
	}), func(pkg *source.Package) {
		// A first pass without types shows which files need them. A cgo file is compiled under another name,
		// and so is left alone.
		files := map[string]*file{}
		for i, name := range pkg.Compiled {
			if len(byFile[name]) > 0 {
				f := &file{name: name, text: pkg.Text(name), fset: prog.Fset, syntax: pkg.Syntax()[i], findings: byFile[name]}
				if f.suggest(); f.needsTypes && !f.isGenerated() {
					files[name] = f
				}
			}
		}
		if len(files) == 0 {
			return
		}
		if self, info, err := pkg.TypeCheck(func(name string) bool { return files[name] != nil }); err == nil {
			for _, f := range files {
				f.pkg, f.info, f.digest = self, info, sha256.Sum256(f.text)
				f.suggest()
			}
		}
	})
}

func (f *file) suggest() {
	var importing []*rewrite
	var theirFindings []*finding.Finding
	for n := range ast.Preorder(f.syntax) {
		for _, rule := range rules {
			r := rule(f, n)
			if r == nil {
				continue
			}
			mended := f.within(r.node)
			if r.drops != nil {
				importing, theirFindings = append(importing, r), append(theirFindings, mended...)
				continue
			}
			for _, found := range mended {
				found.Fix = &finding.Fix{Message: r.message, Edits: []finding.Edit{f.replace(r)}}
			}
		}
	}
	if fix := f.combine(importing); fix != nil {
		for _, found := range theirFindings {
			found.Fix = fix
		}
	}
}

// combine makes one fix of the rewrites that change imports. Apart, they could not both compile when
// applied singly and when applied together: only the last may remove the import.
func (f *file) combine(rewrites []*rewrite) *finding.Fix {
	if len(rewrites) == 0 {
		return nil
	}
	edits, ok := f.importEdits(rewrites)
	if !ok {
		return nil
	}
	fix := &finding.Fix{Message: rewrites[0].message, Edits: slices.Clip(edits)}
	if len(rewrites) > 1 {
		fix.Message = fmt.Sprintf("replace %d sorts in this file with those of package slices", len(rewrites))
	}
	for _, r := range rewrites {
		fix.Edits = append(fix.Edits, f.replace(r))
	}
	return fix
}

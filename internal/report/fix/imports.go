package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

func pathOf(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value)
	return path
}

// nameFor returns the name by which code at pos can refer to a top-level standard package, once the file
// imports it.
func (f *file) nameFor(path string, pos token.Pos) (name string, ok bool) {
	for _, spec := range f.syntax.Imports {
		if pathOf(spec) == path {
			imported := f.info.PkgNameOf(spec)
			return imported.Name(), f.lookup(imported.Name(), pos) == imported
		}
	}
	return path, f.lookup(path, pos) == nil
}

// spell returns a type as code at pos can write it. A struct type with no name is too long to repeat.
func (f *file) spell(t types.Type, pos token.Pos) (text string, ok bool) {
	text = types.TypeString(t, func(p *types.Package) string {
		for _, spec := range f.syntax.Imports {
			if imported := f.info.PkgNameOf(spec); imported.Imported() == p && imported.Name() != "." {
				return imported.Name()
			}
		}
		return ""
	})
	meant, err := types.Eval(f.fset, f.pkg, pos, text)
	return text, err == nil && meant.IsType() && types.Identical(meant.Type, t) && !strings.Contains(text, "{")
}

// importEdits adds the imports that the rewrites need, in gofmt's order, and removes the one they drop if
// nothing else uses it. It declines a layout that it could damage.
func (f *file) importEdits(rewrites []*rewrite) (edits []finding.Edit, ok bool) {
	dropped := rewrites[0].drops
	var missing []string
	for _, r := range rewrites {
		if r.drops != dropped {
			return nil, false
		}
		missing = append(missing, r.needs...)
	}
	slices.Sort(missing)
	missing = slices.DeleteFunc(slices.Compact(missing), func(path string) bool {
		return slices.ContainsFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool { return pathOf(spec) == path })
	})
	uses := 0
	for _, obj := range f.info.Uses {
		if obj == dropped {
			uses++
		}
	}
	decl, at := f.declOf(dropped)
	unused := uses == len(rewrites)
	if !decl.Lparen.IsValid() {
		return f.regroup(decl, missing, unused), true
	}
	return f.amend(decl, at, missing, unused)
}

func (f *file) declOf(name *types.PkgName) (decl *ast.GenDecl, index int) {
	for _, d := range f.syntax.Decls {
		decl = d.(*ast.GenDecl) // imports come first, and one of them is name
		index = slices.IndexFunc(decl.Specs, func(spec ast.Spec) bool { return f.info.PkgNameOf(spec.(*ast.ImportSpec)) == name })
		if index >= 0 {
			break
		}
	}
	return decl, index
}

// regroup edits a declaration without parentheses. The missing paths sort before the one it has.
func (f *file) regroup(decl *ast.GenDecl, missing []string, remove bool) []finding.Edit {
	var specs []string
	for _, path := range missing {
		specs = append(specs, strconv.Quote(path))
	}
	if !remove {
		specs = append(specs, f.source(decl.Specs[0]))
	}
	start, end := f.offset(decl.Pos()), f.offset(decl.End())
	switch {
	case len(specs) == 0:
		if lineStart, lineEnd, alone := f.lineOf(decl); alone {
			start, end = lineStart, lineEnd
		}
		return []finding.Edit{f.edit(start, end, "")}
	case len(missing) == 0:
		return nil
	case len(specs) == 1:
		return []finding.Edit{f.edit(start, end, "import "+specs[0])}
	}
	return []finding.Edit{f.edit(start, end, "import (\n\t"+strings.Join(specs, "\n\t")+"\n)")}
}

// amend edits the run of lines that ends with decl.Specs[last]. The missing paths sort before that one.
func (f *file) amend(decl *ast.GenDecl, last int, missing []string, remove bool) (edits []finding.Edit, ok bool) {
	for i := last; i >= 0; i-- {
		spec := decl.Specs[i].(*ast.ImportSpec)
		start, end, alone := f.lineOf(spec)
		if i == last && !alone {
			return nil, false
		}
		added, replaced := "", start
		for len(missing) > 0 && !f.goesAbove(decl, i, missing[len(missing)-1]) {
			added = f.indent(spec.Pos()) + strconv.Quote(missing[len(missing)-1]) + "\n" + added
			missing = missing[:len(missing)-1]
		}
		if i == last && remove {
			replaced = end
		}
		if added != "" || replaced > start {
			edits = append(edits, f.edit(start, replaced, added))
		}
	}
	slices.Reverse(edits)
	return edits, true
}

// goesAbove reports whether a path belongs above the spec before decl.Specs[i], in the same run of lines.
func (f *file) goesAbove(decl *ast.GenDecl, i int, path string) bool {
	if i == 0 {
		return false
	}
	above := decl.Specs[i-1].(*ast.ImportSpec)
	start, _ := f.line(decl.Specs[i].Pos())
	aboveStart, aboveEnd := f.line(above.Pos())
	return aboveEnd == start && aboveStart+len(f.indent(above.Pos())) == f.offset(above.Pos()) && path < pathOf(above)
}

// lineOf returns the bounds of n's line, and whether it holds nothing else.
func (f *file) lineOf(n ast.Node) (start, end int, alone bool) {
	start, end = f.line(n.Pos())
	return start, end, strings.TrimSpace(string(f.text[start:end])) == f.source(n)
}

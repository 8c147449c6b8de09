package fix

import (
	"crypto/sha256"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// A file is a source file that holds findings.
type file struct {
	name     string
	text     []byte
	fset     *token.FileSet
	syntax   *ast.File
	findings []*finding.Finding

	needsTypes bool // a rule has asked for them

	// Set once the package is type-checked.
	pkg    *types.Package
	info   *types.Info
	digest [sha256.Size]byte
}

// open reports whether a rewrite of n is wanted, because n holds a finding, and can be made: the types are
// there, and no comment within n would be lost.
func (f *file) open(n ast.Node) bool {
	if len(f.within(n)) == 0 || strings.Contains(f.source(n), "//") || strings.Contains(f.source(n), "/*") {
		return false
	}
	f.needsTypes = true
	return f.info != nil
}

func (f *file) isGenerated() bool {
	header, err := parser.ParseFile(token.NewFileSet(), "", f.text, parser.PackageClauseOnly|parser.ParseComments)
	return err != nil || ast.IsGenerated(header)
}

// within returns the findings that start in n.
func (f *file) within(n ast.Node) (found []*finding.Finding) {
	start, end := f.fset.Position(n.Pos()), f.fset.Position(n.End())
	for _, c := range f.findings {
		if finding.ComparePos(start, c.Pos) <= 0 && finding.ComparePos(c.Pos, end) < 0 {
			found = append(found, c)
		}
	}
	return found
}

func (f *file) offset(pos token.Pos) int { return f.fset.File(pos).Offset(pos) }

func (f *file) source(n ast.Node) string { return string(f.text[f.offset(n.Pos()):f.offset(n.End())]) }

// line returns the offsets of the start of the line that holds pos, and of the next line.
func (f *file) line(pos token.Pos) (start, end int) {
	start, end = f.offset(pos), f.offset(pos)
	for start > 0 && f.text[start-1] != '\n' {
		start--
	}
	for end < len(f.text) && f.text[end] != '\n' {
		end++
	}
	return start, min(end+1, len(f.text))
}

// indent returns the blanks that start the line of pos.
func (f *file) indent(pos token.Pos) string {
	start, end := f.line(pos)
	line := string(f.text[start:end])
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (f *file) edit(start, end int, text string) finding.Edit {
	return finding.Edit{File: f.name, Start: start, End: end, Text: withLineEnds(text, f.text), Checked: f.digest}
}

func (f *file) replace(r *rewrite) finding.Edit {
	return f.edit(f.offset(r.node.Pos()), f.offset(r.node.End()), r.text)
}

// lookup returns what a name means at pos, or nil.
func (f *file) lookup(name string, pos token.Pos) types.Object {
	_, obj := f.pkg.Scope().Innermost(pos).LookupParent(name, pos)
	return obj
}

func (f *file) isPredeclared(name string, pos token.Pos) bool {
	return f.lookup(name, pos) == types.Universe.Lookup(name)
}

// qualifiedCall takes apart a call that is written x.Name(…), or returns nils and "".
func qualifiedCall(e ast.Expr) (call *ast.CallExpr, x *ast.Ident, name string) {
	if call, ok := e.(*ast.CallExpr); ok {
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
			if x, ok := selector.X.(*ast.Ident); ok {
				return call, x, selector.Sel.Name
			}
		}
	}
	return nil, nil, ""
}

// importOf returns the import that x refers to, if it is that of a path.
func (f *file) importOf(x *ast.Ident, path string) *types.PkgName {
	if name, ok := f.info.Uses[x].(*types.PkgName); ok && name.Imported().Path() == path {
		return name
	}
	return nil
}

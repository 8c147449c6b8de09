package directive

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// A Set holds the directives of one package.
type Set struct {
	Funcs     []*OnFunc // Frame and Cold
	Contracts []*OnName // Frame on an interface method, func type or field
	Scratch   []*OnName
	Named     []*Placed // that stand by themselves, and name what they apply to
	Allows    []*OnLines
	Problems  []Problem

	ColdLiterals map[*ast.FuncLit]*Placed

	allowsByLine map[fileLine][]*OnLines
}

type fileLine struct {
	file string
	line int
}

// A Placed is a directive with its comment.
type Placed struct {
	Directive
	Comment *ast.Comment
}

// An OnFunc is a directive on a function or method.
type OnFunc struct {
	*Placed
	Func *ast.FuncDecl
}

// An OnName is a directive on a type, variable, struct field or interface method.
type OnName struct {
	*Placed
	Name *ast.Ident
}

// An OnLines is an allow, with the lines that it covers.
type OnLines struct {
	*Placed
	File  string
	Lines []int
}

// A Problem is a comment that does not do what it was meant to.
type Problem struct {
	Comment *ast.Comment
	Error
}

// AllowsAt returns the allows that cover a line.
func (s *Set) AllowsAt(file string, line int) []*OnLines { return s.allowsByLine[fileLine{file, line}] }

// Scan adds the directives of a file, which was parsed with its comments.
func (s *Set) Scan(fset *token.FileSet, file *ast.File) {
	sc := scanner{set: s, fset: fset, loose: map[*ast.Comment]*Placed{}}
	var all []*Placed
	for _, group := range file.Comments {
		for _, c := range group.List {
			if d, err := Parse(c.Text); err != nil {
				if strings.HasPrefix(c.Text, "/*") && sc.sharesLineWithCode(file, c) {
					err.Corrected = "" // a line comment could swallow that code
				}
				s.Problems = append(s.Problems, Problem{c, *err})
			} else if d != nil {
				sc.loose[c] = &Placed{*d, c}
				all = append(all, sc.loose[c])
			}
		}
	}
	if len(all) == 0 {
		return
	}
	sc.attachNamed(file, all)
	sc.attachToDeclarations(file)
	sc.attachToLiterals(file, all)
	sc.attachAllows(file)
	for _, p := range all {
		if sc.loose[p.Comment] != nil {
			sc.problem(p, "%s%s is attached to nothing: %s", prefix, p.Verb, p.place())
		}
	}
}

func (d Directive) place() string {
	if d.Name != "" {
		return "put it at the top level of a file"
	}
	switch d.Verb {
	case Frame:
		return "put it directly above a function, an interface method, a func type or a func-typed field"
	case Allow:
		return "put it at the end of a line in a function, or on the line above a statement"
	case Cold:
		return "put it directly above a function, a method or a func literal"
	}
	return "put it on a struct field or a package variable"
}

type scanner struct {
	set   *Set
	fset  *token.FileSet
	loose map[*ast.Comment]*Placed // not attached yet
}

func (sc *scanner) problem(p *Placed, format string, args ...any) {
	sc.set.Problems = append(sc.set.Problems, Problem{p.Comment, Error{Message: fmt.Sprintf(format, args...)}})
}

func (sc *scanner) sharesLineWithCode(file *ast.File, c *ast.Comment) bool {
	for n := range ast.Preorder(file) {
		switch n.(type) {
		case *ast.Comment, *ast.CommentGroup:
		default:
			if line := sc.line(c.End()); sc.line(n.Pos()) == line || sc.line(n.End()) == line {
				return true
			}
		}
	}
	return false
}

// take attaches the directives with a verb that lie in groups, and returns the first.
func (sc *scanner) take(verb Verb, groups ...*ast.CommentGroup) (first *Placed) {
	for _, group := range groups {
		if group == nil {
			continue
		}
		for _, c := range group.List {
			p := sc.loose[c]
			if p == nil || p.Verb != verb || p.Name != "" {
				continue
			}
			delete(sc.loose, c)
			if first == nil {
				first = p
			} else {
				sc.problem(p, "%s repeats the %s before it: keep one", p, first)
			}
		}
	}
	return first
}

func (sc *scanner) attachToDeclarations(file *ast.File) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			sc.attachToFunc(decl)
		case *ast.GenDecl:
			sc.attachToSpecs(decl)
		}
	}
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.InterfaceType:
			for _, m := range n.Methods.List {
				sc.attachToNames(&sc.set.Contracts, Frame, m.Names, m.Doc, m.Comment)
			}
		case *ast.StructType:
			for _, f := range n.Fields.List {
				sc.attachToNames(&sc.set.Contracts, Frame, f.Names, f.Doc, f.Comment)
				sc.attachToNames(&sc.set.Scratch, Scratch, f.Names, f.Doc, f.Comment)
			}
		}
	}
}

func (sc *scanner) attachToFunc(decl *ast.FuncDecl) {
	frame, cold := sc.take(Frame, decl.Doc), sc.take(Cold, decl.Doc)
	switch {
	case frame != nil && cold != nil:
		sc.problem(cold, "%s cannot be both //hot:frame and //hot:cold", decl.Name.Name)
		fallthrough
	case frame != nil:
		sc.set.Funcs = append(sc.set.Funcs, &OnFunc{frame, decl})
	case cold != nil:
		sc.set.Funcs = append(sc.set.Funcs, &OnFunc{cold, decl})
	}
}

func (sc *scanner) attachToSpecs(decl *ast.GenDecl) {
	var doc *ast.CommentGroup
	if len(decl.Specs) == 1 {
		doc = decl.Doc
	}
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			switch spec.Type.(type) {
			case *ast.StructType, *ast.InterfaceType:
			default:
				sc.attachToNames(&sc.set.Contracts, Frame, []*ast.Ident{spec.Name}, doc, spec.Doc, spec.Comment)
			}
		case *ast.ValueSpec:
			if decl.Tok == token.VAR {
				sc.attachToNames(&sc.set.Scratch, Scratch, spec.Names, doc, spec.Doc, spec.Comment)
			}
		}
	}
}

func (sc *scanner) attachToNames(list *[]*OnName, verb Verb, names []*ast.Ident, groups ...*ast.CommentGroup) {
	if len(names) == 0 {
		return
	}
	if p := sc.take(verb, groups...); p != nil {
		for _, name := range names {
			*list = append(*list, &OnName{p, name})
		}
	}
}

func (sc *scanner) attachNamed(file *ast.File, all []*Placed) {
	decls := file.Decls
	for _, p := range all {
		for len(decls) > 0 && decls[0].End() <= p.Comment.Pos() {
			decls = decls[1:]
		}
		if p.Name != "" && (len(decls) == 0 || p.Comment.Pos() < decls[0].Pos()) {
			delete(sc.loose, p.Comment)
			sc.set.Named = append(sc.set.Named, p)
		}
	}
}

// attachToLiterals gives a cold to the outermost func literal that starts on the line below its comments.
func (sc *scanner) attachToLiterals(file *ast.File, all []*Placed) {
	if !slices.ContainsFunc(all, func(p *Placed) bool { return p.Verb == Cold && sc.loose[p.Comment] != nil }) {
		return
	}
	above := map[int]*ast.CommentGroup{}
	for _, group := range file.Comments {
		above[sc.line(group.End())+1] = group
	}
	for n := range ast.Preorder(file) {
		literal, ok := n.(*ast.FuncLit)
		if !ok {
			continue
		}
		group := above[sc.line(literal.Pos())]
		if group == nil || !slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return sc.loose[c] != nil && !sc.sharesLineWithCode(file, c) }) {
			continue
		}
		if p := sc.take(Cold, group); p != nil {
			if sc.set.ColdLiterals == nil {
				sc.set.ColdLiterals = map[*ast.FuncLit]*Placed{}
			}
			sc.set.ColdLiterals[literal] = p
		}
	}
}

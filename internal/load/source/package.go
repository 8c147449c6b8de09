package source

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"os"
	"slices"
	"sync"
	"unicode"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
)

// A Package is the source of one package. Each stage of loading it runs once, when it is first asked for.
type Package struct {
	*buildgraph.Package
	prog *Program

	contents   func() [][]byte // of Compiled
	files      []func() *ast.File
	directives func() *directive.Set
	code       func() *code
}

func newPackage(prog *Program, listed *buildgraph.Package) *Package {
	p := &Package{Package: listed, prog: prog}
	p.contents = sync.OnceValue(p.read)
	for i := range p.Compiled {
		p.files = append(p.files, sync.OnceValue(func() *ast.File { return p.parse(i) }))
	}
	p.directives = sync.OnceValue(p.scan)
	p.code = sync.OnceValue(p.build)
	return p
}

// survive turns a panic while loading p into the program's error. It must be deferred.
func (p *Package) survive() {
	if cause := recover(); cause != nil {
		p.prog.fail(p, fmt.Errorf("internal error: %v", cause))
	}
}

func (p *Package) read() [][]byte {
	contents := make([][]byte, len(p.Compiled))
	for i, path := range p.Compiled {
		var err error
		if contents[i], err = os.ReadFile(path); err != nil {
			p.prog.fail(p, err)
		}
	}
	return contents
}

func (p *Package) parse(i int) *ast.File {
	mode := parser.SkipObjectResolution
	if p.mayHoldDirectives(i) {
		mode |= parser.ParseComments
	}
	file, err := parser.ParseFile(p.prog.Fset, p.Compiled[i], p.contents()[i], mode)
	if err != nil {
		p.prog.fail(p, err)
		return file
	}
	dropTables(file)
	return file
}

func (p *Package) mayHoldDirectives(i int) bool {
	return !p.Standard && directive.MayOccur(p.contents()[i])
}

func (p *Package) scan() *directive.Set {
	set := new(directive.Set)
	for i, file := range p.files {
		if p.mayHoldDirectives(i) {
			set.Scan(p.prog.Fset, file())
		}
	}
	return set
}

// Syntax returns the parsed files. Only those that may hold a directive have their comments.
func (p *Package) Syntax() []*ast.File {
	var files []*ast.File
	for _, file := range p.files {
		files = append(files, file())
	}
	return files
}

// Directives returns the package's directives. It parses only the files that may hold one.
func (p *Package) Directives() *directive.Set { return p.directives() }

// Mentions reports whether the package's text holds a word. It parses nothing.
func (p *Package) Mentions(word string) bool {
	return slices.ContainsFunc(p.contents(), func(text []byte) bool { return holdsWord(text, word) })
}

func holdsWord(text []byte, word string) bool {
	continues := func(c byte) bool {
		return c == '_' || c < 0x80 && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)))
	}
	for from := 0; ; {
		i := bytes.Index(text[from:], []byte(word))
		if i < 0 {
			return false
		}
		i += from
		from = i + len(word)
		if (i == 0 || !continues(word[0]) || !continues(text[i-1])) &&
			(from == len(text) || !continues(word[len(word)-1]) || !continues(text[from])) {
			return true
		}
	}
}

// Text returns the contents of one of the package's Compiled files.
func (p *Package) Text(path string) []byte { return p.contents()[slices.Index(p.Compiled, path)] }

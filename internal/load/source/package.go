package source

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
)

// A Package is the source of one package. Each stage of loading it runs once, when it is first asked for.
type Package struct {
	*buildgraph.Package
	prog *Program

	contents   func() [][]byte // of Compiled
	files      []func() *ast.File
	parsed     []*token.File // of those files that are
	directives func() *directive.Set
	code       func() *code
	loaded     atomic.Pointer[code] // nil until code has been called
	forgotten  bool
}

func newPackage(prog *Program, listed *buildgraph.Package) *Package {
	p := &Package{Package: listed, prog: prog, parsed: make([]*token.File, len(listed.Compiled))}
	p.contents = sync.OnceValue(p.read)
	for i := range p.Compiled {
		p.files = append(p.files, sync.OnceValue(func() *ast.File { return p.parse(i) }))
	}
	p.directives = sync.OnceValue(p.scan)
	p.code = sync.OnceValue(p.build)
	return p
}

// Forget keeps a later program from taking the package over.
func (p *Package) Forget() { p.forgotten = true }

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
	p.parsed[i] = p.prog.Fset.File(file.FileStart)
	dropTables(file)
	if p.User {
		shareNames(file)
	}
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

// A Tier says whose code a package is, and so how much is asked of it.
type Tier uint8

// The tiers.
const (
	Standard Tier = iota
	Library
	User
)

// Tier returns the package's tier. The few wrappers that have no package count as Standard.
func (p *Package) Tier() Tier {
	switch {
	case p == nil || p.Standard:
		return Standard
	case p.User:
		return User
	}
	return Library
}

// Text returns the contents of one of the package's Compiled files.
func (p *Package) Text(path string) []byte { return p.contents()[slices.Index(p.Compiled, path)] }

// Size returns the length of all its Compiled files.
func (p *Package) Size() (bytes int) {
	for _, text := range p.contents() {
		bytes += len(text)
	}
	return bytes
}

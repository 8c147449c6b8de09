// Package machine joins the object files of a build into one program: its functions, the calls that are
// left in them after inlining, and what is reachable. Nothing in it is safe for concurrent use.
package machine

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sort"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/objfile"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A Program is the compiled code of a build.
//
// A function that cannot be decoded looks empty, and Err says why: no result stands until Err is nil.
type Program struct {
	Build *buildgraph.Build

	builtins   []string
	objects    [][]*object // by package index
	numSymbols int
	byPrefix   map[string]*buildgraph.Package
	byDir      map[string]*buildgraph.Package
	byName     map[string][]symbol
	funcs      map[symbol]*Func
	copies     map[linkName][]*Func
	byLine     map[SourceLine][]*Func
	linesDone  map[int]bool // the numbers of the lines that are in byLine
	assembly   map[*buildgraph.Package]*assembly
	timerUsers []*buildgraph.Package
	invoked    map[*buildgraph.Package]map[string][]Method // by name
	err        error
}

type object struct {
	*objfile.File
	pkg   *buildgraph.Package
	first int // the number of its first symbol within the program

	byLine []int32 // its functions, for funcsOn
}

// A symbol is a definition. The zero symbol stands for one that only the linker or C code defines.
type symbol struct {
	obj   *object
	index int
}

func (s symbol) id() int              { return s.obj.first + s.index }
func (s symbol) info() objfile.Symbol { return s.obj.Symbol(s.index) }
func (s symbol) data() []byte         { return s.obj.Data(s.index) }

// Load reads the archives of b, other than those that an earlier program has. That may be nil, and must not
// be used again.
func Load(b *buildgraph.Build, earlier *Program) (*Program, error) {
	p := &Program{
		Build:     b,
		objects:   make([][]*object, len(b.Packages)),
		byPrefix:  map[string]*buildgraph.Package{},
		byDir:     map[string]*buildgraph.Package{},
		funcs:     map[symbol]*Func{},
		copies:    map[linkName][]*Func{},
		byLine:    map[SourceLine][]*Func{},
		assembly:  map[*buildgraph.Package]*assembly{},
		linesDone: map[int]bool{},
		invoked:   map[*buildgraph.Package]map[string][]Method{},
	}
	var err error
	if p.builtins, err = objfile.ReadBuiltins(b.Toolchain.Root); err != nil {
		return nil, err
	}
	failures := make([]error, len(b.Packages))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	buffers := sync.Pool{New: func() any { return new(bytes.Buffer) }}
	for i, pkg := range b.Packages {
		if earlier != nil && earlier.Build.Package(pkg.Path) != nil && earlier.Build.Package(pkg.Path).BuildID == pkg.BuildID {
			p.objects[i] = earlier.objects[earlier.Build.Package(pkg.Path).Index]
			continue
		}
		group.Go(func() error {
			buffer := buffers.Get().(*bytes.Buffer)
			defer buffers.Put(buffer)
			p.objects[i], failures[i] = readArchive(pkg, buffer)
			return nil
		})
	}
	group.Wait()
	for i, err := range failures {
		if err != nil {
			return nil, fmt.Errorf("cannot read the compiled code of %s: %w (if the build cache is damaged, run go clean -cache)",
				b.Packages[i].Path, err)
		}
	}
	p.index()
	p.indexNames(earlier)
	return p, nil
}

func readArchive(pkg *buildgraph.Package, buffer *bytes.Buffer) ([]*object, error) {
	if pkg.Archive == "" {
		return nil, nil
	}
	archive, err := os.Open(pkg.Archive)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	info, err := archive.Stat()
	if err != nil {
		return nil, err
	}
	buffer.Reset()
	buffer.Grow(int(info.Size()) + bytes.MinRead)
	if _, err := buffer.ReadFrom(archive); err != nil {
		return nil, err
	}
	files, err := objfile.ParseArchive(buffer.Bytes())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pkg.Archive, err)
	}
	var objects []*object
	for _, f := range files {
		objects = append(objects, &object{File: f, pkg: pkg})
	}
	return objects, nil
}

func (p *Program) index() {
	for _, pkg := range p.Build.Packages {
		p.byPrefix[typeid.LinkPath(pkg.Path, "")] = pkg
		for _, dir := range []string{filepath.ToSlash(pkg.Dir), pkg.Trimmed, "$GOROOT/src/" + pkg.Path} {
			if p.byDir[dir] == nil { // a package, not its external tests or their main
				p.byDir[dir] = pkg
			}
		}
		for _, obj := range p.objects[pkg.Index] {
			obj.pkg, obj.first = pkg, p.numSymbols
			p.numSymbols += obj.NumDefs()
		}
	}
}

func (p *Program) eachSymbol(pkg *buildgraph.Package, visit func(symbol, objfile.Symbol)) {
	for _, obj := range p.objects[pkg.Index] {
		for i := range obj.NumDefs() {
			visit(symbol{obj, i}, obj.Symbol(i))
		}
	}
}

// Err returns the first failure to decode a function.
func (p *Program) Err() error { return p.err }

func (p *Program) fail(obj *object, err error) {
	if p.err == nil {
		p.err = fmt.Errorf("cannot read the compiled code of %s: %w", obj.pkg.Path, err)
	}
}

// resolve returns the definition and the name of a symbol that obj refers to.
func (p *Program) resolve(obj *object, ref objfile.Ref) (symbol, string) {
	switch ref.Kind {
	case objfile.Defined:
		return symbol{obj, ref.Index}, obj.Symbol(ref.Index).Name
	case objfile.Named:
		want := obj.Symbol(ref.Index)
		return p.lookup(obj.pkg, want.Name, want.ABI), want.Name
	case objfile.Builtin:
		if ref.Index < len(p.builtins) {
			const internalABI = 1
			return p.lookup(obj.pkg, p.builtins[ref.Index], internalABI), p.builtins[ref.Index]
		}
		p.fail(obj, fmt.Errorf("runtime symbol %d is not in the list of %s", ref.Index, p.Build.Toolchain.Version))
	case objfile.Imported:
		if pkg := p.byPrefix[ref.Package]; pkg != nil && pkg.Archive != "" && ref.Index < p.objects[pkg.Index][0].NumIndexed() {
			s := symbol{p.objects[pkg.Index][0], ref.Index}
			return s, s.info().Name
		}
		p.fail(obj, fmt.Errorf("it refers to symbol %d of %s, which is not in the build", ref.Index, ref.Package))
	}
	return symbol{}, ""
}

// lookup returns the best definition of a name. Assembly shares its name with a wrapper of another ABI,
// a variable may be declared without contents in several packages, and several packages may be main.
func (p *Program) lookup(from *buildgraph.Package, name string, abi uint16) symbol {
	defs := p.byName[name]
	if len(defs) == 0 {
		return symbol{}
	}
	if len(defs) == 1 || defs[0].info().MayRepeat() && !defs[0].info().IsFunc() && !MentionsMain(name) {
		return defs[0]
	}
	best, bestScore := symbol{}, -1
	for _, def := range defs {
		score := 0
		for _, good := range []bool{def.info().ABI == abi, len(def.data()) > 0, def.obj.pkg == from} {
			if score *= 2; good {
				score++
			}
		}
		if score > bestScore {
			best, bestScore = def, score
		}
	}
	return best
}

// MentionsMain reports whether a name may mean different things in two main packages.
func MentionsMain(name string) bool { return strings.Contains(name, "main.") }

// A SourceLine is a line of a package's source.
type SourceLine struct {
	Pkg  *buildgraph.Package
	Base string // the file's name without its directory
	Line int
}

// FuncsAt returns the functions that are compiled from what starts at a place. There is one for each
// shape of a generic function, and one for each time that the function around a func literal is inlined.
func (p *Program) FuncsAt(at SourceLine) []*Func {
	if !p.linesDone[at.Line] {
		p.linesDone[at.Line] = true
		for _, pkg := range p.Build.Packages {
			if pkg.Path == "runtime" {
				continue
			}
			for _, obj := range p.objects[pkg.Index] {
				for _, index := range obj.funcsOn(at.Line) {
					if fn := p.funcOf(symbol{obj, int(index)}); fn.isOnlyInlined() {
						p.byLine[SourceLine{Line: fn.Line}] = append(p.byLine[SourceLine{Line: fn.Line}], fn)
					} else if !fn.IsWrapper() {
						p.byLine[fn.SourceLine] = append(p.byLine[fn.SourceLine], fn)
					}
				}
			}
		}
	}
	return p.byLine[at]
}

// funcsOn returns the functions that start on a line of any file.
func (obj *object) funcsOn(line int) []int32 {
	start := func(i int32) int { return obj.Start(int(i)).Line }
	if obj.byLine == nil {
		obj.byLine = []int32{}
		for i := range obj.NumDefs() {
			if obj.Symbol(i).IsFunc() {
				obj.byLine = append(obj.byLine, int32(i))
			}
		}
		slices.SortStableFunc(obj.byLine, func(a, b int32) int { return start(a) - start(b) })
	}
	firstFrom := func(line int) int {
		return sort.Search(len(obj.byLine), func(i int) bool { return start(obj.byLine[i]) >= line })
	}
	return obj.byLine[firstFrom(line):firstFrom(line+1)]
}

// HasInlinedLiteral reports whether a func literal that has no code of its own starts on a line, in any file.
func (p *Program) HasInlinedLiteral(line int) bool { return len(p.FuncsAt(SourceLine{Line: line})) > 0 }

// FuncsNamed returns the functions with a symbol name.
func (p *Program) FuncsNamed(name string) []*Func {
	var all []*Func
	for _, def := range p.byName[name] {
		if def.info().IsFunc() {
			all = append(all, p.funcOf(def))
		}
	}
	return Distinct(all)
}

// InlinedInWrappers returns the copies of a function that are inlined into any wrapper, if it has func literals:
// only by those can a copy allocate more. It reads all names, and so is for a wrapper that cannot be named.
func (p *Program) InlinedInWrappers(own *Func) (copies []*Body) {
	if len(own.Literals()) == 0 && !own.Body().entersLiteral() {
		return nil
	}
	var names []string
	suffix := "." + own.BaseName()
	for name := range p.byName {
		if strings.Contains(name, suffix) && strings.HasSuffix(withoutTypeArgs(name), suffix) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var gather func(*Body)
	gather = func(in *Body) {
		for _, inner := range in.Inlined {
			if inner.Of.SourceLine == own.SourceLine && !inner.Of.IsWrapper() {
				copies = append(copies, inner)
			} else if inner.Of.IsWrapper() {
				gather(inner)
			}
		}
	}
	for _, name := range names {
		for _, f := range p.FuncsNamed(name) {
			if f.IsWrapper() {
				gather(f.Body())
			}
		}
	}
	return copies
}

// home returns the package whose source holds a function.
func (p *Program) home(s symbol, name, file string) *buildgraph.Package {
	own := s.obj.pkg
	if !s.info().MayRepeat() && !isLiteral(name) {
		return own
	}
	pkg := p.byDir[path.Dir(file)]
	if pkg != nil && pkg.Dir == own.Dir {
		for _, f := range own.Files { // an external test shares its directory
			if filepath.Base(f) == path.Base(file) {
				return own
			}
		}
	}
	if pkg == nil { // a wrapper, or a line directive
		pkg = p.byPrefix[packagePrefix(name)]
	}
	if pkg == nil {
		return own
	}
	return pkg
}

// FuncsIn returns the functions in a package's archive.
func (p *Program) FuncsIn(pkg *buildgraph.Package) []*Func {
	var all []*Func
	p.eachSymbol(pkg, func(s symbol, info objfile.Symbol) {
		if info.IsFunc() {
			all = append(all, p.funcOf(s))
		}
	})
	return all
}

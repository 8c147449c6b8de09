package attribution

import (
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/heapprofile"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A function is one of a profile's, as found in a build.
type function struct {
	*machine.Func // its name and start, with no code. Pkg is nil if its file is not in the build.

	recorded *heapprofile.Func
	path     string // of its file, on this machine if it is in the build
	isOwn    bool
	isStale  bool // the source has no such function there
}

// A call is a line of a function on a stack.
type call struct {
	*function
	line    int
	inlined bool
}

func (c call) position() token.Position { return token.Position{Filename: c.path, Line: c.line} }

func (c call) sourceLine() machine.SourceLine {
	return machine.SourceLine{Pkg: c.Pkg, Base: c.Base, Line: c.line}
}

// trustName returns the name as //hot:trust spells it.
func (f *function) trustName() string {
	if f.Pkg == nil || f.Pkg.Path == "runtime" { // which defines functions of other packages
		return symbolPrefix(f.Name) + "." + f.LocalName()
	}
	return f.Pkg.Path + "." + f.LocalName()
}

// label is trustName with the name of the package in place of its path.
func (f *function) label() string {
	if f.Pkg == nil || f.Pkg.Path == "runtime" {
		return path.Base(f.trustName())
	}
	return f.Pkg.Name + "." + f.LocalName()
}

// symbolPrefix returns the escaped import path at the start of a symbol's name.
func symbolPrefix(name string) string {
	head, _, _ := strings.Cut(name, "[")
	dir, rest := path.Split(head)
	last, _, _ := strings.Cut(rest, ".")
	return dir + last
}

// A resolver finds a profile's functions in a build. It goes by their names, since their paths may be trimmed,
// or of another machine.
type resolver struct {
	prog     *program.Program
	byPrefix map[string][]*buildgraph.Package
	byDir    map[string]*buildgraph.Package // as the profile spells it
	funcs    map[*heapprofile.Func]*function
}

func newResolver(prog *program.Program, p *heapprofile.Profile) *resolver {
	r := &resolver{prog, map[string][]*buildgraph.Package{}, map[string]*buildgraph.Package{}, map[*heapprofile.Func]*function{}}
	for _, pkg := range prog.Source.Build.Packages {
		prefix := typeid.LinkPath(pkg.Path, "") // which is that of a main package too, in its tests
		if r.byPrefix[prefix] = append(r.byPrefix[prefix], pkg); pkg.Name == "main" {
			r.byPrefix["main"] = append(r.byPrefix["main"], pkg)
		}
	}
	seen := map[*heapprofile.Func]bool{}
	for _, s := range p.Samples {
		for _, c := range s.Stack {
			if dir := path.Dir(c.File); !seen[c.Func] && r.byDir[dir] == nil && !(&machine.Func{Name: c.Name}).IsLiteral() {
				r.byDir[dir] = r.named(c.Func)
			}
			seen[c.Func] = true
		}
	}
	return r
}

// named returns the package that a function's name gives. Of several main packages, that is the one whose
// directory is most like the function's.
func (r *resolver) named(f *heapprofile.Func) (best *buildgraph.Package) {
	dir, bestScore := path.Dir(f.File), -1
	for _, pkg := range r.byPrefix[symbolPrefix(f.Name)] {
		score := max(commonSuffix(dir, filepath.ToSlash(pkg.Dir)), commonSuffix(dir, pkg.Trimmed))
		if score > bestScore && (fileOf(pkg, path.Base(f.File)) != "" || pkg.Name != "main") {
			best, bestScore = pkg, score
		}
	}
	if best != nil && fileOf(best, path.Base(f.File)) == "" {
		return nil // a test file, or a function that the runtime defines for it
	}
	return best
}

// commonSuffix counts the elements that two paths end in.
func commonSuffix(a, b string) (n int) {
	as, bs := strings.Split(a, "/"), strings.Split(b, "/")
	for n < min(len(as), len(bs)) && as[len(as)-1-n] == bs[len(bs)-1-n] {
		n++
	}
	return n
}

func fileOf(pkg *buildgraph.Package, base string) string {
	for _, files := range [][]string{pkg.Files, pkg.Assembly} {
		if i := slices.IndexFunc(files, func(file string) bool { return filepath.Base(file) == base }); i >= 0 {
			return files[i]
		}
	}
	return ""
}

// home returns the package that holds a function's file, or nil. A func literal that is inlined takes its name
// from the caller, so its directory comes first.
func (r *resolver) home(f *heapprofile.Func) *buildgraph.Package {
	dir, base := path.Dir(f.File), path.Base(f.File)
	if pkg := r.byDir[dir]; pkg != nil && fileOf(pkg, base) != "" {
		return pkg
	}
	for _, pkg := range r.prog.Source.Build.Packages {
		isThere := dir == pkg.Trimmed || dir == filepath.ToSlash(pkg.Dir) || pkg.Standard && strings.HasSuffix(dir, "/src/"+pkg.Path)
		if isThere && fileOf(pkg, base) != "" {
			return pkg
		}
	}
	return r.named(f)
}

func (r *resolver) function(recorded *heapprofile.Func) *function {
	if f := r.funcs[recorded]; f != nil {
		return f
	}
	start := machine.SourceLine{Pkg: r.home(recorded), Base: path.Base(recorded.File), Line: recorded.Start}
	f := &function{Func: &machine.Func{Name: recorded.Name, SourceLine: start, File: recorded.File}, recorded: recorded, path: recorded.File}
	if r.funcs[recorded] = f; f.Pkg == nil {
		return f
	}
	f.path, f.isOwn = fileOf(f.Pkg, f.Base), r.prog.IsOwn(f.Pkg)
	if namesake := r.namesake(f); namesake != nil {
		// A library of another version still has the same functions, by and large.
		f.isStale, f.Line = f.Line != 0 && f.Line != namesake.Line, namesake.Line
	} else if f.isOwn {
		f.isStale = !r.isInSource(f)
	}
	return f
}

// namesake returns the declared function of the build that has the name and the file of f, or nil.
func (r *resolver) namesake(f *function) *machine.Func {
	if f.IsLiteral() || isInitializer(f) {
		return nil
	}
	name := f.Name
	if f.Pkg.Name == "main" { // in its tests it goes by its import path
		name = "main" + strings.TrimPrefix(name, symbolPrefix(name))
	}
	for _, g := range r.prog.Code.FuncsNamed(name) {
		if g.Pkg == f.Pkg && g.Base == f.Base && !g.IsWrapper() {
			return g
		}
	}
	return nil
}

// isInitializer reports whether f is an init function, or the code that sets a package's variables.
func isInitializer(f *function) bool {
	name := f.LocalName()
	return !f.IsLiteral() && (name == "init" || strings.HasPrefix(name, "init.") || strings.HasPrefix(name, "map.init."))
}

// isInSource reports whether the source has a function that has no namesake: a func literal, or an instance
// that only a test makes.
func (r *resolver) isInSource(f *function) bool {
	if f.IsWrapper() || isInitializer(f) || f.Line == 0 || source.IsTestFile(f.Base) ||
		slices.ContainsFunc(r.prog.Code.FuncsAt(f.SourceLine), func(g *machine.Func) bool { return f.IsLiteral() && g.IsLiteral() }) {
		return true
	}
	for _, fn := range r.prog.Home(f.Func).FuncsAt(f.Base, f.Line) {
		if f.IsLiteral() && fn.Parent() != nil || source.Label(fn) == f.LocalName() {
			return true
		}
	}
	return false
}

func (r *resolver) stack(s heapprofile.Sample) []call {
	stack := make([]call, len(s.Stack))
	for i, c := range s.Stack {
		stack[i] = call{r.function(c.Func), c.Line, c.Inlined}
	}
	return stack
}

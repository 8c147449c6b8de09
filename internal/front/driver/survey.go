package driver

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
)

var surveyor = &analysis.Analyzer{
	Name:       "zeroallocsurvey",
	Doc:        "find the packages that the zeroalloc analyzers must check",
	FactTypes:  []analysis.Fact{new(summary)},
	ResultType: reflect.TypeFor[*survey](),
	Run:        func(pass *analysis.Pass) (any, error) { return takeSurvey(pass), nil },
}

// A summary is the fact about a package and all below it: go vet passes on only the facts of direct imports.
type summary struct {
	Contracts bool // an interface method, func type or field is marked, or anything is by name
	Generics  bool // a generic function is marked
	Lifetimes bool // package arena or sync.Pool is used outside the standard library
	Tested    bool // a package is built with its test files

	// The digests change the fact, and so go vet's cache key for each importer, when any source changes.
	GoFiles digest // Go files outside the standard library; the engine's build must give the same
	Rest    digest
}

func (*summary) AFact() {}

func (s *summary) String() string {
	var words []string
	for word, holds := range map[string]bool{"contracts": s.Contracts, "generics": s.Generics, "lifetimes": s.Lifetimes} {
		if holds {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return "summary(" + strings.Join(words, ", ") + ")"
}

// A survey is what can be told of a package without the engine.
type survey struct {
	summary
	dir         string
	sources     []source
	err         error              // from reading the sources; it counts only if the package matters
	imports     map[string]summary // of each direct import, by its path
	matters     bool               // there may be a finding
	testsMatter bool               // its _test.go files may cause one
}

func takeSurvey(pass *analysis.Pass) *survey {
	s := &survey{dir: packageDir(pass), imports: map[string]summary{}}
	var goBelow, restBelow []digest
	for _, imported := range pass.Pkg.Imports() {
		var below summary
		if pass.ImportPackageFact(imported, &below) {
			s.Contracts = s.Contracts || below.Contracts
			s.Generics = s.Generics || below.Generics
			s.Lifetimes = s.Lifetimes || below.Lifetimes
			s.Tested = s.Tested || below.Tested
			s.imports[imported.Path()] = below
			goBelow, restBelow = append(goBelow, below.GoFiles), append(restBelow, below.Rest)
		}
	}
	if s.dir == "" && strings.HasSuffix(pass.Pkg.Path(), ".test") {
		return s // the main package that go test generates
	}
	s.inspect(pass)

	fact := s.summary
	s.sources, s.err = readSources(pass, s.dir)
	if pass.Pkg.Path() == "unsafe" {
		fact, s.err = summary{}, nil
	} else if InStandardLibrary(strings.TrimSuffix(pass.Pkg.Path(), "_test"), s.dir) {
		fact = summary{Rest: digestOf(s.sources, restBelow)}
	} else {
		others, err := readOtherSources(s.dir)
		s.err = cmp.Or(s.err, err)
		fact.Tested = fact.Tested || holdsTests(s.sources)
		fact.GoFiles, fact.Rest = digestOf(s.sources, goBelow), digestOf(others, restBelow)
	}
	if s.err != nil {
		fact.GoFiles = digest{1} // it matches no build, so an importer that is checked fails too
	}
	pass.ExportPackageFact(&fact)
	return s
}

// inspect adds what the package itself holds to the summary, and decides which of its files matter.
func (s *survey) inspect(pass *analysis.Pass) {
	matter := func(pos token.Pos) {
		s.matters = true
		s.testsMatter = s.testsMatter || isTestFile(pass.Fset.File(pos).Name())
	}
	for _, file := range pass.Files {
		if hasDirective(file) {
			matter(file.Package)
			var set directive.Set
			set.Scan(pass.Fset, file)
			s.Contracts = s.Contracts || len(set.Contracts) > 0 || slices.ContainsFunc(set.Named, func(d *directive.Placed) bool { return d.Verb == directive.Frame })
			s.Generics = s.Generics || slices.ContainsFunc(set.Funcs, isGenericRoot)
		}
	}
	s.Lifetimes = s.Lifetimes || pass.Pkg.Path() == op.ArenaPath || usesPool(pass.TypesInfo)
	if s.Contracts || s.Lifetimes {
		for _, file := range pass.Files {
			matter(file.Package)
		}
	}
	if s.Generics {
		// Any instance will do: the generic code that it names may instantiate the marked function.
		for name := range pass.TypesInfo.Instances {
			matter(name.Pos())
		}
	}
}

// hasDirective reports whether a file holds a directive or a near miss.
func hasDirective(file *ast.File) bool {
	for _, group := range file.Comments {
		for _, c := range group.List {
			if !directive.MayOccur([]byte(c.Text)) {
				continue
			}
			if d, err := directive.Parse(c.Text); d != nil || err != nil {
				return true
			}
		}
	}
	return false
}

func isGenericRoot(d *directive.OnFunc) bool {
	generic := d.Func.Type.TypeParams != nil
	if d.Func.Recv != nil {
		for n := range ast.Preorder(d.Func.Recv) {
			switch n.(type) {
			case *ast.IndexExpr, *ast.IndexListExpr:
				generic = true
			}
		}
	}
	return generic && d.Verb == directive.Frame
}

// usesPool reports whether the package names sync.Pool. One that has a pool without naming it
// has it from an import that does.
func usesPool(info *types.Info) bool {
	for _, obj := range info.Uses {
		if obj.Name() == "Pool" && obj.Pkg() != nil && obj.Pkg().Path() == "sync" {
			return true
		}
	}
	return false
}

func isTestFile(name string) bool { return strings.HasSuffix(name, "_test.go") }

package analyzers_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A sourceLine names its file from the root of the repository, with slashes.
type sourceLine struct {
	File string
	Line int
}

func (l sourceLine) String() string { return fmt.Sprintf("%s:%d", l.File, l.Line) }

// A fixture is one folder of testdata/src, as the truth test needs it.
type fixture struct {
	name     string
	files    map[string][]byte // with the roots kept from inlining, and all lines where they were
	roots    []fixtureRoot     // those to run
	expected []sourceLine      // where an allocation must be seen
}

func (f *fixture) dir() string { return "testdata/src/" + f.name }

type fixtureRoot struct {
	name     string
	at       sourceLine
	call     string
	excused  bool
	expected []sourceLine // in its own body
}

var wantsAllocation = regexp.MustCompile("// want .*[\"`]\\^(heap|box|string|growth|closure):")

func readFixture(t *testing.T, repo, name, arch string) *fixture {
	t.Helper()
	f := &fixture{name: name, files: map[string][]byte{}}
	tree := os.DirFS(repo)
	err := fs.WalkDir(tree, f.dir(), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if f.files[file], err = fs.ReadFile(tree, file); err != nil || path.Ext(file) != ".go" {
			return err
		}
		return f.scan(file, arch)
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(f.roots) == 0 {
		t.Fatalf("%s has no root to run", f.dir())
	}
	return f
}

// scan collects the roots and expectations of a file.
func (f *fixture) scan(file, arch string) error {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, file, f.files[file], parser.ParseComments)
	if err != nil {
		return err
	}
	lineOf := func(pos token.Pos) int { return fset.Position(pos).Line }
	lines := strings.Split(string(f.files[file]), "\n")
	expectedIn := func(first, last int) (found []sourceLine) {
		for line := first; line <= last; line++ {
			if wantsAllocation.MatchString(lines[line-1]) {
				found = append(found, sourceLine{file, line})
			}
		}
		return found
	}
	f.expected = append(f.expected, expectedIn(1, len(lines))...)

	for _, decl := range syntax.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok {
			continue
		}
		mark := commentLine(fn.Doc, "//hot:frame")
		if mark == nil || strings.Contains(mark.Text, "// want ") {
			continue
		}
		// The promise is about the function as compiled on its own.
		lines[lineOf(mark.Pos())-1] = "//go:noinline"
		root := fixtureRoot{
			name:     fn.Name.Name,
			at:       sourceLine{file, lineOf(fn.Name.Pos())},
			call:     callWithNamesakes(fn),
			excused:  commentLine(fn.Doc, "// Excused: ") != nil,
			expected: expectedIn(lineOf(fn.Pos()), lineOf(fn.End())),
		}
		if commentLine(fn.Doc, "// Unmeasured: ") != nil || commentLine(fn.Doc, "// Unmeasured on "+arch+": ") != nil {
			f.expected = slices.DeleteFunc(f.expected, func(l sourceLine) bool { return slices.Contains(root.expected, l) })
		} else if path.Dir(file) == f.dir() {
			f.roots = append(f.roots, root)
		}
	}
	f.files[file] = []byte(strings.Join(lines, "\n"))
	return nil
}

func commentLine(doc *ast.CommentGroup, prefix string) *ast.Comment {
	if doc != nil {
		for _, c := range doc.List {
			if strings.HasPrefix(c.Text, prefix) {
				return c
			}
		}
	}
	return nil
}

// callWithNamesakes spells a call of fn on the variables that are named as its receiver and parameters are.
func callWithNamesakes(fn *ast.FuncDecl) string {
	callee := fn.Name.Name
	if fn.Recv != nil {
		callee = fn.Recv.List[0].Names[0].Name + "." + callee
	}
	var args []string
	for _, param := range fn.Type.Params.List {
		for _, name := range param.Names {
			args = append(args, name.Name)
		}
	}
	return callee + "(" + strings.Join(args, ", ") + ")"
}

package typeid_test

import (
	"go/ast"
	"go/types"
	"os"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/objfile"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

func TestLinkAgreesWithCompiler(t *testing.T) {
	builds, err := buildgraph.Load(t.Context(), buildgraph.Config{Patterns: []string{"./testdata/names.v2"}})
	if err != nil {
		t.Fatal(err)
	}
	pkg := builds[0].Packages[len(builds[0].Packages)-1]
	files, err := objfile.ParseArchive(readFile(t, pkg.Archive))
	if err != nil {
		t.Fatal(err)
	}
	symbols := map[string]bool{}
	for i := range files[0].NumDefs() {
		symbols[files[0].Symbol(i).Name] = true
	}
	u, checked := check(t, pkg.Path, string(readFile(t, pkg.Files[0]))), 0
	for expr, value := range u.info.Types {
		if _, ok := expr.(*ast.StarExpr); ok && value.IsValue() {
			checked++
			if name, ok := typeid.Link(value.Type); !ok || !symbols["type:"+name] {
				t.Errorf("Link(%s) = %q, %t, which is no symbol", types.ExprString(expr), name, ok)
			}
		}
	}
	if checked != 17 {
		t.Errorf("checked %d types, want 17", checked)
	}
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestLinkIsUnsure(t *testing.T) {
	u := check(t, "p", common)
	for _, expr := range []string{"chan int", "[]struct{ a int }", "interface{ M() }", "local", "List[T]", "func(T)"} {
		if name, ok := typeid.Link(u.typeOf(t, expr)); ok {
			t.Errorf("Link(%s) = %q, true", expr, name)
		}
	}
}

func TestLinkPath(t *testing.T) {
	for _, c := range [][3]string{
		{"fmt", "fmt", "fmt"},
		{"a.com/b.c/d", "d", "a.com/b.c/d"},
		{"gopkg.in/yaml.v3", "yaml", "gopkg.in/yaml%2ev3"},
		{"a.com", "a", "a%2ecom"},
		{"a/é 1%", "e", "a/%c3%a9%201%25"},
		{"a.com/game", "main", "main"},
	} {
		if got := typeid.LinkPath(c[0], c[1]); got != c[2] {
			t.Errorf("LinkPath(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

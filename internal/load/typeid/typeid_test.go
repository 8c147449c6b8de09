package typeid_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

const common = `package p

type Vec struct{ x, y int }
type Alias = Vec
type Mover interface{ Move(by Vec) []*Vec }
type Sealed interface{ seal() }
type Getter[T any] interface{ Get() T }

type ByValue struct{}
func (ByValue) Move(Alias) []*Vec
func (ByValue) seal()
type ByPointer struct{}
func (*ByPointer) Move(Vec) []*Vec
type Embeds struct{ n int; *ByPointer }
type OtherResult struct{}
func (OtherResult) Move(Vec) []Vec
type Variadic struct{}
func (Variadic) Move(...Vec) []*Vec
type FuncField struct{ Move func(Vec) []*Vec }

type List[E any] struct{ items []E }
func (List[E]) Get() []E

func scope[T, U any]() {
	type local int
	type Vec2 = Vec
}
`

// A universe is one type-checking of a package. Two share no named type.
type universe struct {
	fset *token.FileSet
	file *ast.File
	pkg  *types.Package
	info *types.Info
}

func check(t *testing.T, path, src string) universe {
	t.Helper()
	u := universe{fset: token.NewFileSet(), info: &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}}
	var err error
	if u.file, err = parser.ParseFile(u.fset, "a.go", src, 0); err != nil {
		t.Fatal(err)
	}
	config := types.Config{Importer: importer.Default()}
	if u.pkg, err = config.Check(path, u.fset, []*ast.File{u.file}, u.info); err != nil {
		t.Fatal(err)
	}
	return u
}

// typeOf evaluates a type at the end of the last function.
func (u universe) typeOf(t *testing.T, expr string) types.Type {
	t.Helper()
	value, err := types.Eval(u.fset, u.pkg, u.file.End()-1, expr)
	if err != nil {
		t.Fatal(err)
	}
	return value.Type
}

func TestOfAgreesWithIdentical(t *testing.T) {
	exprs := []string{
		"int", "byte", "uint8", "rune", "int32", "any", "interface{}", "error", "interface{ Error() string }",
		"Vec", "Alias", "Vec2", "*Vec", "[]Vec", "[1]Vec", "[2]Vec", "local", "T", "U", "map[int]Vec", "map[Vec]int",
		"List[int]", "List[Vec]", "List[Alias]", "List[T]", "List[List[int]]",
		"chan int", "<-chan int", "chan<- int", "chan (<-chan int)", "chan<- chan int",
		"func()", "func(int)", "func(a int)", "func() int", "func() (n int)", "func([]int)", "func(...int)", "func(int, int)",
		"func() (int, int)", "func() func() int", "func(func()) int", "func(func() int)",
		"struct{}", "struct{ x, y int }", "struct{ y, x int }", "struct{ x, y int `tag` }", "struct{ Vec }", "struct{ Vec Vec }",
		"Mover", "interface{ Mover }", "interface{ Move(Vec) []*Vec }", "interface{ A(); B() }", "interface{ B(); A() }",
	}
	one, other := check(t, "p", common), check(t, "p", common)
	for _, a := range exprs {
		for _, b := range exprs {
			want := types.Identical(one.typeOf(t, a), one.typeOf(t, b))
			if got := typeid.Of(one.typeOf(t, a)) == typeid.Of(other.typeOf(t, b)); got != want {
				t.Errorf("%s and %s: same string is %t, identical is %t", a, b, got, want)
			}
		}
	}
	elsewhere := check(t, "q/p", common)
	for _, expr := range []string{"Vec", "struct{ x int }", "interface{ seal() }"} {
		if typeid.Of(one.typeOf(t, expr)) == typeid.Of(elsewhere.typeOf(t, expr)) {
			t.Errorf("%s has one string in two packages", expr)
		}
	}
}

func TestMayImplement(t *testing.T) {
	one, other, elsewhere := check(t, "p", common), check(t, "p", common), check(t, "q/p", common)
	for _, c := range []struct {
		typ, iface string
		from       universe
		want       bool
	}{
		{"ByValue", "Mover", other, true},
		{"*ByValue", "Mover", other, true},
		{"ByPointer", "Mover", other, false},
		{"*ByPointer", "Mover", other, true},
		{"Embeds", "Mover", other, true},
		{"OtherResult", "Mover", other, false},
		{"Variadic", "Mover", other, false},
		{"FuncField", "Mover", other, false},
		{"int", "any", other, true},
		{"ByValue", "Mover", elsewhere, false},
		{"ByValue", "Sealed", other, true},
		{"ByValue", "Sealed", elsewhere, false},
		{"List[int]", "Getter[[]int]", other, true},
		{"List[int]", "Getter[[]Vec]", other, false},
		{"List[int]", "Getter[T]", other, true},
		{"List[U]", "Getter[[]Vec]", other, true},
		{"List[U]", "Getter[Vec]", other, false},
		{"List[map[int]U]", "Getter[[]map[int]Vec]", other, true},
	} {
		iface := c.from.typeOf(t, c.iface).Underlying().(*types.Interface)
		if got := typeid.MayImplement(one.typeOf(t, c.typ), iface); got != c.want {
			t.Errorf("MayImplement(%s, %s of %s) = %t", c.typ, c.iface, c.from.pkg.Path(), got)
		}
	}
}

func TestMemberNames(t *testing.T) {
	u := check(t, "a.com/p", common)
	method := func(iface string) *types.Func { return u.typeOf(t, iface).Underlying().(*types.Interface).Method(0) }
	promoted, path := typeid.Method(u.typeOf(t, "Embeds"), method("Mover"))
	if !slices.Equal(path, []int{1}) {
		t.Errorf("the path to a promoted method is %v, want [1]", path)
	}
	generic, _ := typeid.Method(u.typeOf(t, "List[int]"), method("Getter[int]"))
	for _, c := range [][2]string{
		{typeid.Func(promoted), "a.com/p.ByPointer.Move"},
		{typeid.Func(generic), "a.com/p.List.Get"},
		{typeid.Func(method("Mover")), "a.com/p.Mover.Move"},
		{typeid.Func(method("error")), "error.Error"},
		{typeid.Func(u.pkg.Scope().Lookup("scope").(*types.Func)), "a.com/p.scope"},
		{typeid.Owner(u.typeOf(t, "*List[int]")), typeid.Owner(u.typeOf(t, "List[Vec]"))},
		{typeid.Owner(u.typeOf(t, "*Alias")), "a.com/p.Vec"},
		{typeid.Owner(u.typeOf(t, "struct{ X T }")), typeid.Owner(u.typeOf(t, "*struct{ X int }"))},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestApply(t *testing.T) {
	u := check(t, "p", common)
	args := typeid.Args{u.typeOf(t, "T").(*types.TypeParam): u.typeOf(t, "Vec")}
	for _, c := range []struct {
		expr, want string
		generic    bool
	}{
		{"map[int][2]*T", "map[int][2]*Vec", false},
		{"func(<-chan T, ...T) List[[]T]", "func(<-chan Vec, ...Vec) List[[]Vec]", false},
		{"func(T) U", "func(Vec) U", true},
		{"struct{ x T }", "struct{ x T }", true},
	} {
		got := args.Apply(u.typeOf(t, c.expr))
		if !types.Identical(got, u.typeOf(t, c.want)) || typeid.IsGeneric(got) != c.generic {
			t.Errorf("%s became %s; generic is %t", c.expr, got, typeid.IsGeneric(got))
		}
	}
}

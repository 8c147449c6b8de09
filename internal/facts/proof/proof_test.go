package proof

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"honnef.co/go/tools/go/ir"
)

// loadSource builds a package from the text after its package clause.
func loadSource(t testing.TB, text string) (*program, *ir.Package) {
	dir := t.TempDir()
	for name, content := range map[string]string{"go.mod": "module p\n\ngo 1.26\n", "p.go": "package p\n" + text} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	prog := newProgram(t, dir)
	return prog, prog.load(".")
}

// lastCall returns the last call in fn of a function with that name.
func lastCall(fn *ir.Function, name string) (last *ir.Call) {
	for _, call := range instructions[*ir.Call](fn) {
		if strings.HasPrefix(call.Call.Value.Name(), name) && (last == nil || call.Pos() > last.Pos()) {
			last = call
		}
	}
	return last
}

func TestBounds(t *testing.T) {
	integer := func(low, high int64) Bounds { b := Unbounded(); b.Value = Interval{low, high}; return b }
	sequence := func(low, high, room, capacity int64) Bounds {
		return Bounds{Unbounded().Value, Interval{low, high}, room, capacity}
	}
	cases := []struct {
		body string
		want Bounds
	}{
		{"use(n)", Unbounded()},
		{"use(s)", Unbounded()},
		{"use(1.5)", Unbounded()},
		{"use(7)", integer(7, 7)},
		{"use(uint64(1 << 63))", integer(math.MaxInt64, math.MaxInt64)},
		{"use(uint64(n))", Unbounded()},
		{"use(len(s))", Unbounded()},
		{"if uint64(n) < 9 { use(uint64(n)) }", integer(0, 8)},
		{"if len(s) < 9 { use(len(s)) }", integer(0, 8)},
		{"use(int(uint8(n)))", integer(0, 255)},
		{"use(n & 0xff)", integer(0, 255)},
		{"use(n % 256)", integer(-255, 255)},
		{"use(uint32(n) >> 24)", integer(0, 255)},
		{"use(min(max(n, 0), 100))", integer(0, 100)},
		{"use(uint8(n) + 1)", integer(0, 255)},
		{"if n > 0 { use(n + 1) }", Unbounded()},
		{"if n >= 0 && n < 10 { use(3*n + 1) }", integer(1, 28)},
		{"for i := range 200 { use(i) }", integer(0, 199)},
		{"for i := 9; i > 0; i-- { use(i) }", integer(1, 9)},
		{`use("abc")`, sequence(3, 3, 0, 0)},
		{"use([]int(nil))", sequence(0, 0, 0, 0)},
		{"use(make([]int, 2, 8))", sequence(2, 2, 6, 8)},
		{"if len(s) < cap(s) { use(s) }", sequence(0, math.MaxInt64, 1, 1)},
	}
	text := "func use[T any](T) {}\n"
	for i, c := range cases {
		text += fmt.Sprintf("func f%d(n int, s []int) { %s }\n", i, c.body)
	}
	prog, pkg := loadSource(t, text)
	for i, c := range cases {
		fn := pkg.Func(fmt.Sprint("f", i))
		call := lastCall(fn, "use")
		if got := New(fn, prog.context()).Bounds(call.Call.Args[0], call); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.body, got, c.want)
		}
	}
}

func TestContext(t *testing.T) {
	prog, pkg := loadSource(t, `
import "slices"

func refill(s []int, other bool, t []int) []int {
	s = s[:len(s)-1]
	if other {
		s = t
	}
	return append(s, 1)
}

func grown(s, xs []int) []int {
	s = slices.Grow(s, len(xs))
	for _, x := range xs {
		s = append(s, x)
	}
	return s
}

func grownTooLittle(s, xs []int) []int {
	s = append(slices.Grow(s, len(xs)), xs...)
	return append(s, 0)
}

func guarded(s []int) []int {
	s = slices.Clip(s)[:0]
	if len(s) < cap(s) {
		s = append(s, 1)
	}
	return s
}
`)
	fits := func(name string, c Context) bool {
		fn := pkg.Func(name)
		return New(fn, c).AppendFits(lastCall(fn, "append"))
	}
	pruned := prog.context()
	pruned.Taken = func(_, to *ir.BasicBlock) bool { return to.Comment != "if.then" }
	alone := Context{Sizes: prog.context().Sizes}
	for _, c := range []struct {
		name, context string
		Context
		want bool
	}{
		{"refill", "every edge", prog.context(), false},
		{"refill", "a dead edge", pruned, true},
		{"grown", "callees", prog.context(), true},
		{"grown", "no callees", alone, false},
		{"grownTooLittle", "callees", prog.context(), false},
		{"guarded", "no callees", alone, true},
	} {
		if got := fits(c.name, c.Context); got != c.want {
			t.Errorf("%s with %s: got %t", c.name, c.context, got)
		}
	}
}

func TestUnrelatedCalleesAreNotRead(t *testing.T) {
	prog, pkg := loadSource(t, `
import "strings"

func f(s []int, name string) []int {
	if strings.Contains(name, "x") && len(s) < cap(s) {
		return append(s, len(strings.Repeat(name, 2)))
	}
	return s
}
`)
	c := prog.context()
	c.Body = func(fn *ir.Function) *ir.Function {
		t.Errorf("asked for %s", fn.Name())
		return nil
	}
	if fn := pkg.Func("f"); !New(fn, c).AppendFits(lastCall(fn, "append")) {
		t.Error("not proved")
	}
}

// Overwriting a key in a full group grows the map on some releases only, so
// this cannot be a measured fixture.
func TestEightKeysAreTooMany(t *testing.T) {
	prog, pkg := loadSource(t, "func f(xs []int) int { m := map[int]int{}; for _, x := range xs { m[x&7]++ }; return len(m) }")
	fn := pkg.Func("f")
	if New(fn, prog.context()).MapStaysSmall(instructions[*ir.MapUpdate](fn)[0]) {
		t.Error("proved")
	}
}

func TestWorkIsBounded(t *testing.T) {
	const depth = 12
	var text strings.Builder
	text.WriteString("func f(n int) []int {\nb := make([]int, 0, 64)\n")
	for i := range depth {
		fmt.Fprintf(&text, "for i%d := 0; i%[1]d < 2; i%[1]d++ {\nif n > len(b) { b = append(b, 1); n-- }\n", i)
	}
	text.WriteString(strings.Repeat("}\n", depth) + "return b\n}\n")
	prog, pkg := loadSource(t, text.String())
	fn := pkg.Func("f")
	p := New(fn, prog.context())
	if p.AppendFits(lastCall(fn, "append")) {
		t.Error("proved")
	}
	if spent := proofBudget.fuel - p.meter.fuel; spent > 2*proofBudget.fuel {
		t.Errorf("spent %d of %d", spent, proofBudget.fuel)
	}
}

package bench

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A module is the text of Go files, by their paths.
type module map[string]*strings.Builder

func (m module) printf(path, format string, args ...any) {
	if m[path] == nil {
		m[path] = new(strings.Builder)
	}
	fmt.Fprintf(m[path], format, args...)
}

func (m module) lines() (n int) {
	for _, text := range m {
		n += strings.Count(text.String(), "\n")
	}
	return n
}

func (m module) write(tb testing.TB) (dir string) {
	dir = tb.TempDir()
	m.printf("go.mod", "module gen\n\ngo 1.26\n")
	for _, name := range slices.Sorted(maps.Keys(m)) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(m[name].String()), 0o666); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}

// Every generated function leads to world.Spawn, which holds the one finding. So none is skipped for
// being unable to allocate, and all their source is loaded.
const world = `package world

type System interface{ Update(w *World, n int) }

type World struct {
	Queue  []int
	System System
	last   *int
}

type counter struct{ total int }

func (c *counter) Update(w *World, n int) { c.total += n }

func New() *World { return &World{Queue: make([]int, 0, 64), System: &counter{}} }

//go:noinline
func (w *World) Spawn(n int) { w.last = &n }
`

func newModule() module {
	m := module{}
	m.printf("world/world.go", "%s", world)
	return m
}

// function adds one with a loop, an append that needs a proof, an interface call, and calls of others.
func (m module) function(path, name string, root bool, callees ...string) {
	if root {
		m.printf(path, "\n//hot:frame")
	}
	m.printf(path, `
func %s(w *world.World, n int) {
	sum := 0
	for i, v := range w.Queue {
		if v > n {
			sum += v * i
		}
	}
	if len(w.Queue) < cap(w.Queue) {
		w.Queue = append(w.Queue, sum)
	}
	w.System.Update(w, sum)
`, name)
	for _, callee := range callees {
		m.printf(path, "\t%s(w, sum)\n", callee)
	}
	if len(callees) == 0 {
		m.printf(path, "\tw.Spawn(sum)\n")
	}
	m.printf(path, "}\n")
}

// program starts a main package whose root calls a function, and returns the path of its file.
func (m module) program(callee string, imports ...string) string {
	const path = "main.go"
	m.header(path, "main", imports...)
	m.printf(path, "\nfunc main() { Frame(world.New(), 1) }\n")
	m.function(path, "Frame", true, callee)
	return path
}

func (m module) header(path, name string, imports ...string) {
	m.printf(path, "package %s\n\nimport \"gen/world\"\n", name)
	for _, imported := range imports {
		m.printf(path, "import \"gen/%s\"\n", imported)
	}
}

// chain is n functions, each of which calls the next.
func chain(n int) module {
	m := newModule()
	path := m.program("f1")
	for i := 1; i < n; i++ {
		m.function(path, fmt.Sprint("f", i), false, fmt.Sprint("f", i+1))
	}
	m.function(path, fmt.Sprint("f", n), false)
	return m
}

// diamonds is n layers of two functions, each of which calls both of the next: 2^n paths.
func diamonds(n int) module {
	m := newModule()
	path := m.program("left0")
	for i := range n {
		var next []string
		if i+1 < n {
			next = []string{fmt.Sprint("left", i+1), fmt.Sprint("right", i+1)}
		}
		m.function(path, fmt.Sprint("left", i), false, next...)
		m.function(path, fmt.Sprint("right", i), false, next...)
	}
	return m
}

// roots is n marked functions, each of which calls the next, so that each reaches all that follow.
func roots(n int) module {
	m := newModule()
	path := m.program("f1")
	for i := 1; i < n; i++ {
		m.function(path, fmt.Sprint("f", i), true, fmt.Sprint("f", i+1))
	}
	m.function(path, fmt.Sprint("f", n), true)
	return m
}

// packages is a binary tree of n packages of about a thousand lines, each with a root and a chain.
func packages(n int) module {
	const perPackage = 71
	m := newModule()
	m.program("p1.F0", "p1")
	for p := 1; p <= n; p++ {
		var imports, below []string
		for child := 2 * p; child <= min(2*p+1, n); child++ {
			imports, below = append(imports, fmt.Sprint("p", child)), append(below, fmt.Sprintf("p%d.F0", child))
		}
		path := fmt.Sprintf("p%d/p.go", p)
		m.header(path, fmt.Sprint("p", p), imports...)
		for i := range perPackage {
			m.function(path, fmt.Sprint("F", i), i == 0, fmt.Sprint("F", i+1))
		}
		m.function(path, fmt.Sprint("F", perPackage), false, below...)
	}
	return m
}

// counters is n packages of functions that each call the next twice, with a counter and with a constant.
func counters(n int) module {
	const perPackage = 50
	m := newModule()
	m.program("p0.F0", "p0")
	for p := range n {
		path, last := fmt.Sprintf("p%d/p.go", p), fmt.Sprintf("p%d.F0(w, ", p+1)
		if p+1 < n {
			m.header(path, fmt.Sprint("p", p), fmt.Sprint("p", p+1))
		} else {
			m.header(path, fmt.Sprint("p", p))
			last = "w.Spawn("
		}
		for f := range perPackage {
			next := fmt.Sprintf("F%d(w, ", f+1)
			if f+1 == perPackage {
				next = last
			}
			m.printf(path, "\n//go:noinline\nfunc F%d(w *world.World, n int) {\n%sn+1)\nif n > 3 {\n%s%d)\n}\n}\n", f, next, next, f)
		}
	}
	return m
}

// interpreter is n types that each call one method of any other.
func interpreter(n int) module {
	m := newModule()
	path := m.program("root.eval")
	m.printf(path, "\ntype node interface{ eval(*world.World, int) }\n\nvar root node\n\nfunc init() { root = parse(len(world.New().Queue)) }\n")
	var cases strings.Builder
	for i := range n {
		m.printf(path, "\ntype t%d struct{ a, b node }\n\nfunc (t *t%d) eval(w *world.World, n int) {\nt.a.eval(w, n+1)\nt.b.eval(w, n+1)\nw.Spawn(n)\n}\n", i, i)
		fmt.Fprintf(&cases, "case %d:\nreturn &t%d{parse(k - 1), parse(k - 2)}\n", i, i)
	}
	m.printf(path, "\nfunc parse(k int) node {\nswitch k {\n%s}\nreturn nil\n}\n", &cases)
	return m
}

// encoder is one function with n conditional appends.
func encoder(n int) module {
	m := newModule()
	path := m.program("w.Spawn(n); encode")
	m.printf(path, "\nvar out []byte\n\n//hot:frame steady\nfunc Encode(set *[64]bool) {\nb := out[:0]\n")
	for i := range n {
		m.printf(path, "if set[%d] {\nb = append(b, %d)\n}\n", i%64, i%256)
	}
	m.printf(path, "out = b\n}\n\nfunc encode(*world.World, int) {}\n")
	return m
}

// callbacks is n func literals that are passed to one function.
func callbacks(n int) module {
	m := newModule()
	path := m.program("all")
	m.printf(path, "\n//go:noinline\nfunc each(n int, f func(int)) { f(n) }\n\nfunc all(w *world.World, n int) {\n")
	for i := range n {
		m.printf(path, "each(n, func(k int) { w.Spawn(k + %d) })\n", i)
	}
	m.printf(path, "}\n")
	return m
}

// logging is n roots that each call package fmt with a format of their own.
func logging(n int) module {
	m := newModule()
	path := m.program("all")
	m.header("log.go", "main")
	m.printf("log.go", "import \"fmt\"\n")
	m.printf(path, "\nfunc all(w *world.World, n int) {\n")
	for i := range n {
		m.printf("log.go", "\n//hot:frame\nfunc log%d(w *world.World, n int) {\nif n == %d {\nfmt.Printf(\"state %d: %%d\", len(w.Queue))\n}\n}\n", i, i, i)
		m.printf(path, "log%d(w, n)\n", i)
	}
	m.printf(path, "w.Spawn(n)\n}\n")
	return m
}

package proof

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"honnef.co/go/tools/go/ir"
)

var (
	seed      = flag.Uint64("seed", 1, "seed of the generated functions")
	functions = flag.Int("functions", 60, "number of generated functions")
)

// TestGeneratedAppends composes functions from guards, loops, stores and
// calls, runs them, and fails if an append that was proved to fit grows.
func TestGeneratedAppends(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(*seed, 0))}
	source := g.program(*functions)
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("go.mod", "module generated\n\ngo 1.26\n")
	write("main.go", generatedMain)
	write("cases.go", source)

	prog := newProgram(t, dir)
	proved := map[int]*ir.Function{}
	for _, fn := range prog.load(".").Functions {
		p := New(fn, prog.context())
		for _, call := range instructions[*ir.Call](fn) {
			if strings.HasPrefix(fn.Name(), "case") && p.AppendFits(call) {
				proved[fn.Prog.Fset.Position(call.Pos()).Line] = fn
			}
		}
	}

	lines := strings.Split(source, "\n")
	watched := make([]string, len(lines))
	for i, line := range lines {
		watched[i] = strings.Replace(line, "append(", fmt.Sprintf("watch(%d, ", i+1), 1)
	}
	write("cases.go", strings.Join(watched, "\n"))
	run := exec.Command("go", "run", ".")
	run.Dir = dir
	out, err := run.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	confirmed, grown := 0, 0
	for report := range strings.Lines(string(out)) {
		number, verdict, _ := strings.Cut(strings.TrimSpace(report), " ")
		line, _ := strconv.Atoi(number)
		switch fn := proved[line]; {
		case verdict == "grew" && fn != nil:
			first, last := fn.Prog.Fset.Position(fn.Source().Pos()).Line, fn.Prog.Fset.Position(fn.Source().End()).Line
			t.Errorf("line %d of this was proved, and grew:\n%s", line-first+1, strings.Join(lines[first-1:last], "\n"))
		case verdict == "grew":
			grown++
		case fn != nil:
			confirmed++
		}
	}
	t.Logf("%d appends were proved and ran without growing; %d others grew", confirmed, grown)
	if least := *functions / 3; confirmed < least || grown < least {
		t.Errorf("want at least %d of each", least)
	}
}

type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) program(functions int) string {
	var text, table strings.Builder
	for i := range functions {
		fmt.Fprintf(&table, "case%d,", i)
		focus := g.slice("s")
		fmt.Fprintf(&text, "func case%d(w *world, s, t []int, n, m int) {\ni := 0\n_ = i\n%s%s}\n",
			i, g.pick("", g.reslice(focus), g.expand("$ = w.arr[:0]\n", focus)), g.block(focus, 3))
	}
	return fmt.Sprintf("package main\n%svar cases = []func(*world, []int, []int, int, int){%s}\n", &text, &table)
}

// slice names a slice, most often the one in focus, so that statements interact.
func (g generator) slice(focus string) string {
	return g.pick(focus, focus, g.pick("s", "t", "w.a.items", "w.b.items", "w.p.items"))
}

// expand fills in a template: $ is the slice in focus, @ some slice, # a
// small constant, ? an integer, ~ a comparison and ` a queue.
func (g generator) expand(template, focus string) string {
	var text strings.Builder
	for _, c := range template {
		switch c {
		case '$':
			text.WriteString(focus)
		case '@':
			text.WriteString(g.slice(focus))
		case '#':
			text.WriteString(strconv.Itoa(g.IntN(4)))
		case '?':
			text.WriteString(g.expand(g.pick("#", "#", "n", "m", "i", "i", "len(@)", "len($)", "cap($)", "(? + n)", "(i - ?)",
				"(m & 3)", "(n % 3)", "(n / 2)", "(2 * m)", "(m >> 1)", "min(?, ?)", "max(?, #)", "int(uint8(n))", "int(int8(m))"), focus))
		case '~':
			text.WriteString(g.pick("<", "<", "<=", "!=", "==", ">", ">="))
		case '`':
			text.WriteString(g.pick("w.a", "w.b", "w.p"))
		default:
			text.WriteRune(c)
		}
	}
	return text.String()
}

func (g generator) reslice(focus string) string {
	return g.expand(g.pick("$ = @[:0]\n", "$ = $[:len($)-1]\n", "$ = $[1:]\n", "$ = $[:?]\n", "$ = $[:i:max(i, ?)]\n",
		"$ = make([]int, 0, 4)\n", "t = $\n$ = $[:0]\n", "@ = @\n"), focus)
}

func (g generator) condition(focus string) string {
	if g.IntN(5) == 0 {
		return "(" + g.condition(focus) + g.pick(" && ", " || ") + g.condition(focus) + ")"
	}
	return g.expand(g.pick("len($) ~ cap($)", "len($) < cap($)", "cap($)-len($) ~ ?", "len($)+? ~ cap($)", "? ~ ?", "len($) ~ #",
		"uint(n) ~ uint(len($))", "!`.full()", "room($) ~ ?", "w.flip()", "`.push() ~ #"), focus)
}

func (g generator) block(focus string, depth int) string {
	var text strings.Builder
	for range 1 + g.IntN(3) {
		text.WriteString(g.statement(focus, depth))
	}
	return text.String()
}

func (g generator) statement(focus string, depth int) string {
	switch n := g.IntN(4 + 2*depth); {
	case n < 2:
		return g.expand(g.pick("$ = append($, 1)\n", "$ = append($, 1)\n", "$ = append($, 1, 2)\n", "$ = append($, @...)\n",
			"$ = append($[:i], $[i+?:]...)\n", "$ = append($, `.push())\n", "@ = append($[:0], @...)\n"), focus)
	case n == 2:
		return g.pick(g.reslice(focus), g.expand(g.pick("i++\n", "n--\n", "m = ?\n", "`.push()\n", "w.p = &w.a\n", "w.a = w.b\n", "$ = clip($, ?)\n"), focus))
	case n == 3:
		return "if " + g.condition(focus) + " {\nreturn\n}\n"
	case n == 4 || n == 7:
		head := g.pick(g.expand(g.pick("range @", "range @", "range ?", "i := range @", "i := 0; i ~ ?; i++", "i := ?; i >= 0; i--", "i := ?; i > 0; i /= 2"), focus), g.condition(focus))
		exit := g.pick("", "", "if "+g.condition(focus)+" {\n"+g.pick("break", "continue")+"\n}\n")
		return "for " + head + " {\n_ = i\nw.tick()\n" + g.pick(exit+g.block(focus, depth-1), g.block(focus, depth-1)+exit) + "}\n"
	case n == 5:
		return "if " + g.condition(focus) + " {\n" + g.block(focus, depth-1) + "} else {\n" + g.block(focus, depth-1) + "}\n"
	case n == 9:
		return g.expand("switch ? {\ncase 0, 1:\n", focus) + g.block(focus, 0) + g.pick("", "fallthrough\n") + "default:\n" + g.block(focus, 0) + "}\n"
	}
	return "if " + g.condition(focus) + " {\n" + g.block(focus, depth-1) + "}\n"
}

const generatedMain = `package main

import (
	"math"
	"math/rand/v2"
	"strconv"
)

type queue struct{ items []int }

func (q *queue) full() bool { return len(q.items) == cap(q.items) }

func (q *queue) push() int {
	if !q.full() {
		q.items = q.items[:len(q.items)+1]
	}
	return len(q.items)
}

type world struct {
	a, b  queue
	p     *queue
	arr   [6]int
	bits  uint64
	ticks int8
}

func (w *world) flip() bool { w.bits >>= 1; return w.bits&1 == 0 }

func (w *world) tick() {
	if w.ticks++; w.ticks > 40 {
		panic("too long")
	}
}

func room(s []int) int { return cap(s) - len(s) }

func clip(s []int, n int) []int {
	if n < 0 || n > len(s) {
		return s
	}
	return s[:n]
}

var grew = map[int]bool{}

func watch(line int, s []int, xs ...int) []int {
	grew[line] = grew[line] || len(xs) > room(s)
	if len(s) > 1000 {
		panic("too large")
	}
	return append(s, xs...)
}

func main() {
	r := rand.New(rand.NewPCG(1, 2))
	ints := func() []int { n := r.IntN(5); return make([]int, n, n+r.IntN(5)) }
	number := func() int {
		if r.IntN(6) == 0 {
			return []int{math.MinInt, math.MaxInt, math.MaxInt - 1, 255, 256, 257}[r.IntN(6)]
		}
		return r.IntN(9) - 2
	}
	for _, f := range cases {
		for range 500 {
			w := &world{a: queue{ints()}, b: queue{ints()}, bits: r.Uint64()}
			w.p = []*queue{&w.a, &w.b}[r.IntN(2)]
			func() {
				defer func() { recover() }()
				f(w, ints(), ints(), number(), number())
			}()
		}
	}
	for line, did := range grew {
		println(strconv.Itoa(line), map[bool]string{true: "grew", false: "fit"}[did])
	}
}
`

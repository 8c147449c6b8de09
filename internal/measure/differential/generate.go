package differential

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// A Program is the source of one marked function and of all that it needs.
type Program struct {
	Seed uint64
	// The declarations of two packages. High imports Low with a dot, so a name reads the same in both.
	High, Low string
}

// Root returns the name of the marked function.
func (p Program) Root() string { return fmt.Sprintf("Root%d", p.Seed) }

// stateType names the type of s, the one variable that every statement can use. Each program has its own,
// which keeps the func and interface types of one from being call targets in another.
func (p Program) stateType() string { return fmt.Sprintf("State%d", p.Seed) }

// Generate returns the program for a seed. Programs with different seeds have no name in common.
func Generate(seed uint64) Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), program: Program{Seed: seed}}
	g.program.Low = fmt.Sprintf("type %s State\n\n", g.program.stateType())
	body := g.statement(g.IntN(5))
	g.emit(form{decls: "//hot:frame\n//go:noinline\nfunc " + g.program.Root() + "(s *$S) {\n$B\n}"}, "$B", body)
	return g.program
}

type generator struct {
	*rand.Rand
	program Program
	inLow   bool // whether declarations go to the imported package
	forms   int
}

// A form is a piece of program: declarations, and a statement or expression that uses them. In both, # is
// a suffix that makes names unique, $S is the state type, and ~ before func stands for a random choice
// between allowing inlining and not.
type form struct{ decls, use string }

// emit declares what f needs and returns its use. The holes are pairs of a placeholder and its text.
func (g *generator) emit(f form, holes ...string) string {
	g.forms++
	own := strings.NewReplacer("#", fmt.Sprintf("_%d_%d", g.program.Seed, g.forms), "$S", g.program.stateType(),
		"~func", pick(g, "func", "//go:noinline\nfunc"))
	filler := strings.NewReplacer(holes...)
	fill := func(text string) string { return own.Replace(filler.Replace(text)) }
	if f.decls != "" {
		target := &g.program.High
		if g.inLow {
			target = &g.program.Low
		}
		*target += fill(f.decls) + "\n\n"
	}
	return fill(f.use)
}

// statement returns code that reaches a subject through as many constructs as depth says.
func (g *generator) statement(depth int) string {
	if depth == 0 {
		return "{\n" + g.subject() + "\n}"
	}
	// What is declared from here down may go to the imported package, which cannot refer back.
	defer func(was bool) { g.inLow = was }(g.inLow)
	g.inLow = g.inLow || g.IntN(5) == 0

	body := g.statement(depth - 1)
	if g.IntN(3) == 0 {
		body = g.emit(pick(g, fillers...)) + "\n" + body
	}
	construct := pick(g, g.control, g.control, g.directCall, g.directCall, g.funcValueCall, g.interfaceCall, g.guardedCall)
	return "{\n" + construct(body) + "\n}"
}

func (g *generator) subject() string {
	return pick(g, g.escape, g.escape, g.boxing, g.text, g.appends, g.appends, g.maps, g.concurrency, g.library, g.plain)()
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// number returns one of the choices as source.
func (g *generator) number(choices ...int) string { return strconv.Itoa(pick(g, choices...)) }

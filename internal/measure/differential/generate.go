package differential

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// A tier is a package of a program. Each imports the later ones with a dot, so a name reads the same in all.
type tier int

const (
	high    tier = iota // holds the marked function
	low                 // in the same module
	library             // in a second module
	tierCount
)

// A Program is the source of one marked function and of all that it needs.
type Program struct {
	ID      uint64 // programs with different IDs have no name in common
	Steady  bool
	Routes  Routes // those that it takes
	Sources [tierCount]string

	recipe recipe
}

// Root returns the name of the marked function.
func (p Program) Root() string { return fmt.Sprintf("Root%d", p.ID) }

// stateType names the type of s, the one variable that every statement can use. Each program has its own,
// which keeps the func and interface types of one from being call targets in another.
func (p Program) stateType() string { return fmt.Sprintf("State%d", p.ID) }

// A recipe is all the choices that make a program.
type recipe struct {
	allowed Routes
	steady  bool
	layers  [][]int // the subject, and then each construct around it
}

// Generate returns the program for a seed, which is also its ID. It takes no routes but those allowed.
func Generate(seed uint64, allowed Routes) Program {
	random := rand.New(rand.NewPCG(seed, 0))
	return build(seed, recipe{allowed, random.IntN(4) == 0 && allowed&Steady != 0, make([][]int, 1+random.IntN(5))}, random)
}

// build makes the program for a recipe. A choice that the recipe lacks is random, or without a source the first.
func build(id uint64, r recipe, random *rand.Rand) Program {
	g := &generator{random: random, Program: Program{ID: id, Steady: r.steady, recipe: recipe{allowed: r.allowed, steady: r.steady}}}
	var body string
	for i, layer := range r.layers {
		g.given, g.made = layer, nil
		if i == 0 {
			g.tier = pick(g, high, high, high, low, low, library)
			if g.tier == library && r.allowed&SecondModule == 0 {
				g.tier = low
			}
			g.lowest = g.tier
			body = g.subject()
		} else {
			g.tier = max(high, g.tier-tier(pick(g, 0, 0, 1))) // what is declared below cannot refer to this
			body = g.construct(body)
		}
		body = "{\n" + body + "\n}"
		g.recipe.layers = append(g.recipe.layers, g.made)
	}
	g.Sources[g.lowest] = fmt.Sprintf("type %s State\n\n", g.stateType()) + g.Sources[g.lowest]
	mark := "//hot:frame"
	if r.steady {
		mark, g.Routes = "//hot:frame steady", g.Routes|Steady
	}
	g.Sources[high] += fmt.Sprintf("%s\n//go:noinline\nfunc %s(s *%s) %s\n\n", mark, g.Root(), g.stateType(), body)
	return g.Program
}

type generator struct {
	Program
	random      *rand.Rand
	given, made []int // the choices of the present layer
	tier        tier  // to which declarations go
	lowest      tier
	forms       int
}

// IntN makes a choice. The first is always a plain one.
func (g *generator) IntN(n int) (choice int) {
	if len(g.made) < len(g.given) {
		choice = g.given[len(g.made)] % n
	} else if g.random != nil {
		choice = g.random.IntN(n)
	}
	g.made = append(g.made, choice)
	return choice
}

// A form is a piece of program: declarations, and a statement or expression that uses them. In both, # is
// a suffix that makes names unique, $S is the state type, and ~ before func stands for a random choice
// between allowing inlining and not.
type form struct{ decls, use string }

// emit declares what f needs and returns its use. The holes are pairs of a placeholder and its text.
func (g *generator) emit(f form, holes ...string) string {
	g.forms++
	fill := func(text string) string {
		for i := 0; i < len(holes); i += 2 {
			text = strings.ReplaceAll(text, holes[i], holes[i+1])
		}
		return strings.ReplaceAll(strings.ReplaceAll(text, "#", fmt.Sprintf("_%d_%d", g.ID, g.forms)), "$S", g.stateType())
	}
	if f.decls != "" {
		decls := fill(f.decls)
		for strings.Contains(decls, "~func") {
			decls = strings.Replace(decls, "~func", pick(g, "func", "//go:noinline\nfunc"), 1)
		}
		g.Sources[g.tier] += decls + "\n\n"
		if g.tier == library {
			g.Routes |= SecondModule
		}
	}
	return fill(f.use)
}

// An extension is more forms for a table, with the same holes, which take a route.
type extension struct {
	route Routes
	forms []form
}

// choose returns a basic form, or as often one from an extension whose route is allowed.
func (g *generator) choose(basic []form, extensions ...extension) form {
	extensions = slices.DeleteFunc(slices.Clone(extensions), func(e extension) bool { return e.route&^g.recipe.allowed != 0 })
	if len(extensions) == 0 || g.IntN(2) == 0 {
		return pick(g, basic...)
	}
	e := pick(g, extensions...)
	g.Routes |= e.route
	return pick(g, e.forms...)
}

// takes decides, with a chance of one in n, to take a route if it is allowed.
func (g *generator) takes(route Routes, n int) bool {
	if g.recipe.allowed&route == 0 || g.IntN(n) != n-1 {
		return false
	}
	g.Routes |= route
	return true
}

// construct returns code that runs body, on some inputs at least.
func (g *generator) construct(body string) string {
	if g.IntN(3) == 2 {
		body = g.plain() + "\n" + body
	}
	return pick(g, g.control, g.control, g.directCall, g.directCall, g.funcValueCall, g.funcValueCall, g.interfaceCall, g.interfaceCall, g.guardedCall)(body)
}

func (g *generator) subject() string {
	if g.Steady && g.IntN(4) > 0 {
		return g.settling()
	}
	return pick(g, g.certain, g.certain, g.escape, g.escape, g.boxing, g.text, g.appends, g.appends, g.maps, g.concurrency, g.library, g.plain)()
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// number returns one of the choices as source.
func (g *generator) number(choices ...int) string { return strconv.Itoa(pick(g, choices...)) }

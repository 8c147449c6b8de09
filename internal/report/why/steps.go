package why

import (
	"fmt"
	"go/token"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// An index holds the escapes of one package, by line.
type index map[place][]escape

func newIndex(escapes []escape) index {
	x := index{}
	for _, e := range escapes {
		line := place{file: e.file, line: e.line}
		x[line] = append(x[line], e)
	}
	return x
}

func (x index) at(pos token.Position) []escape {
	return x[place{file: filepath.Base(pos.Filename), line: pos.Line}]
}

// explain returns the way of f's value to the heap, or nil if the log does not single one out.
func (x index) explain(f finding.Finding) []finding.Step {
	e, ok := x.match(f)
	if !ok {
		return nil
	}
	dir := filepath.Dir(f.Pos.Filename)
	// A value that an inlined function returns escapes, or does not, in the caller.
	for i := len(f.Chain) - 1; i >= 0 && e.returned(); i-- {
		if pos := f.Chain[i].Pos; filepath.Dir(pos.Filename) == dir {
			if copies := withExpr(x.at(pos), e.expr); len(copies) == 1 && copies[0].place != e.place {
				return append(e.steps(dir), copies[0].steps(dir)...)
			}
		}
	}
	return e.steps(dir)
}

// match finds the escape of f's expression. The compiler spells it in its own way, and places it at its
// operator, so the leftmost within its span is taken, unless one is spelt the same.
func (x index) match(f finding.Finding) (best escape, ok bool) {
	var within []escape
	for _, e := range x.at(f.Pos) {
		// A method value is reported at the method's name, which is just after the compiler's dot.
		starts := e.column >= f.Pos.Column || e.column == f.Pos.Column-1 && f.Kind == finding.Closure
		if !f.End.IsValid() || starts && (f.End.Line > f.Pos.Line || e.column < f.End.Column) {
			within = append(within, e)
		}
	}
	if same := withExpr(within, strings.ReplaceAll(f.Expr, "…", "...")); len(same) > 0 {
		within = same
	}
	for _, e := range within {
		if !ok || e.column < best.column {
			best, ok = e, true
		}
	}
	return best, ok && (f.End.IsValid() || len(within) == 1)
}

func withExpr(escapes []escape, expr string) (same []escape) {
	for _, e := range escapes {
		if e.expr == expr {
			same = append(same, e)
		}
	}
	return same
}

func (e escape) returned() bool { return len(e.hops) > 0 && e.hops[len(e.hops)-1].reason == "return" }

// meanings words the hops that a reader can act on. The others only take an address or select a field.
var meanings = map[string]string{
	"assign":                 "stored by %s",
	"assign-pair":            "stored by %s",
	"return":                 "returned by %s",
	"send":                   "sent by %s",
	"call parameter":         "passed to %s, which the compiler assumes may keep it",
	"captured by a closure":  "%s is captured by a func literal that escapes",
	"too large for stack":    "%s is too large for the stack",
	"too aligned for stack":  "%s is too aligned for the stack",
	"non-constant size":      "%s has a size that is not constant",
	"slice-literal-element":  "held by %s",
	"struct literal element": "held by %s",
	"array literal element":  "held by %s",
	"map literal key":        "held by %s",
	"map literal value":      "held by %s",
	"key of map put":         "used as a map key in %s",
}

// temporary matches the names that the compiler makes up.
var temporary = regexp.MustCompile(`~[rpb]\d+|#[a-z]+\d+|<node \w+>|\.autotmp_\d+|\.\.\. argument(\.\.\.)?`)

func (e escape) steps(dir string) []finding.Step {
	var steps []finding.Step
	for i, h := range e.hops {
		meaning, ok := meanings[h.reason]
		last := i == len(e.hops)-1
		madeUp := temporary.FindStringIndex(h.expr)
		switch {
		case !last && (!ok || madeUp != nil && madeUp[0] == 0):
			continue
		case !last && strings.HasPrefix(h.reason, "assign") && (h.line == e.line || h.line == e.hops[i+1].line):
			continue // it only names the value, or binds a parameter of an inlined call
		case h.reason == "call parameter" && strings.HasPrefix(h.expr, "append("):
			meaning = "stored by %s"
		case !last && (h.reason == "call parameter" || strings.HasPrefix(h.reason, "assign")):
			meaning = "passed on by %s"
		case !ok && len(steps) == 0 && h.reason != "spill":
			meaning = "escapes through %s"
		case !ok:
			continue
		}
		steps = append(steps, finding.Step{
			Pos:  token.Position{Filename: filepath.Join(dir, h.file), Line: h.line, Column: h.column},
			Text: fmt.Sprintf(meaning, shorten(h.expr)),
		})
	}
	return steps
}

func shorten(expr string) string {
	const limit = 60
	expr = strings.ReplaceAll(temporary.ReplaceAllString(expr, "…"), "{...}", "{…}")
	if runes := []rune(expr); len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return expr
}

package directive_test

import (
	"fmt"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/directive"
)

func scan(t *testing.T, src string) *directive.Set {
	t.Helper()
	fset, set := token.NewFileSet(), new(directive.Set)
	file, err := parser.ParseFile(fset, "a.go", src, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	set.Scan(fset, file)
	return set
}

// describe lists what was attached. An allow is the lines that it covers.
func describe(t *testing.T, src string) string {
	set := scan(t, src)
	var all []string
	for _, d := range set.Funcs {
		all = append(all, fmt.Sprint(d.Verb, " ", d.Func.Name))
	}
	for _, d := range set.Contracts {
		all = append(all, "contract "+d.Name.Name)
	}
	for _, d := range set.Scratch {
		all = append(all, "scratch "+d.Name.Name)
	}
	for _, d := range set.Named {
		all = append(all, "trust "+d.Name)
	}
	for _, d := range set.Allows {
		all = append(all, fmt.Sprint(d.Lines))
		for _, line := range d.Lines {
			if !slices.Contains(set.AllowsAt(d.File, line), d) {
				t.Errorf("AllowsAt(%s, %d) lacks the allow", d.File, line)
			}
		}
	}
	for _, p := range set.Problems {
		for _, kind := range []string{"attached to nothing", "repeats", "both", "not a directive"} {
			if strings.Contains(p.Message, kind) {
				all = append(all, kind)
			}
		}
	}
	return strings.Join(all, ", ")
}

// checkAttachment tries each source with each kind of line ending, and with a byte order mark.
func checkAttachment(t *testing.T, before, after string, cases map[string]string) {
	for src, want := range cases {
		for _, ending := range []string{"\n", "\r\n", " \t\n"} {
			for _, mark := range []string{"", "\ufeff"} {
				text := mark + strings.ReplaceAll(before+src+after, "\n", ending)
				if got := describe(t, text); got != want {
					t.Errorf("%q: got %q, want %q", text, got, want)
				}
			}
		}
	}
}

const loose = "attached to nothing"

func TestDeclarations(t *testing.T) {
	checkAttachment(t, "package p\n", "\n", map[string]string{
		"//hot:frame\nfunc f() {}":                                "frame f",
		"// f runs.\n//\n//hot:frame\n//go:noinline\nfunc f() {}": "frame f",
		"//hot:frame steady\nfunc (*T[K]) m() {}":                 "frame m",
		"//hot:cold -- r\nfunc f()":                               "cold f",
		"//hot:frame\n//hot:cold -- r\nfunc f() {}":               "frame f, both",
		"//hot:frame\n//hot:frame steady\nfunc f() {}":            "frame f, repeats",
		"// hot:frame\nfunc f() {}":                               "not a directive",
		"//hot:frame\n\nfunc f() {}":                              loose,
		"func f() { //hot:frame\n}":                               loose,
		"func f() {} //hot:frame\nfunc g() {}":                    loose,
		"func f() {\n//hot:frame\ng := func() {}\n}":              loose,
		"//hot:frame\nvar f = func() {}":                          loose,
		"//hot:cold -- r\ntype F func()":                          loose,
		"//hot:frame":                                             loose,
		"var s = `\n//hot:frame\nfunc f() {}`":                    "",

		"type I interface {\n//hot:frame\nM()\nN()\n}":   "contract M",
		"type I interface {\nM() //hot:frame\nN()\n}":    "contract M",
		"type I interface {\n//hot:frame\nJ\n}":          loose,
		"//hot:frame\ntype I interface{ M() }":           loose,
		"//hot:frame\ntype F func()":                     "contract F",
		"type (\nF func()\n//hot:frame\nG func()\n)":     "contract G",
		"//hot:frame\ntype (\nF func()\nG func()\n)":     loose,
		"type S struct {\n//hot:frame\nf, g func()\n}":   "contract f, contract g",
		"var s struct {\nf func() //hot:frame\n}":        "contract f",
		"//hot:frame\ntype S struct{ f func() }":         loose,
		"type S struct {\n//hot:scratch\nb []byte\n}":    "scratch b",
		"//hot:scratch\nvar a, b []byte":                 "scratch a, scratch b",
		"var (\na []byte //hot:scratch\nb []byte\n)":     "scratch a",
		"//hot:scratch\nconst c = 1":                     loose,
		"//hot:scratch\nfunc f() {}":                     loose,
		"func f() {\n//hot:scratch\nvar local []byte\n}": loose,

		"//hot:trust a.F -- r":                                    "trust a.F",
		"//hot:trust a.F -- r\n//hot:frame\nfunc f() {}":          "frame f, trust a.F",
		"func f() {}\n//hot:trust a.F -- r\n//hot:trust b.* -- r": "trust a.F, trust b.*",
		"func f() {\n//hot:trust a.F -- r\n}":                     loose,
		"import (\n\"a\" //hot:trust a.F -- r\n)":                 loose,

		"var p = new(int) //hot:allow heap -- r":                   loose,
		"var f = func() {\ng() //hot:allow heap -- r\n}":           "[3]",
		"//hot:allow heap -- r\nfunc f(moved int) {\ng(&moved)\n}": "[3 5]",
	})
	checkAttachment(t, "", "\npackage p\n", map[string]string{"//hot:trust a.F -- r": "trust a.F", "//hot:frame": loose})
}

func TestAllows(t *testing.T) {
	const allow = "//hot:allow heap -- r\n"
	checkAttachment(t, "package p; func f() { ", "\n}\n", map[string]string{
		"\ng() " + allow + "g()":                                "[2]",
		"\n" + allow + "g()\ng()":                               "[3]",
		"\n" + allow + "// More.\n" + allow + "g()":             "[5], [5]",
		"\ng() // More.\n" + allow + "g()":                      "[4]",
		"\n" + allow + "g(\n1,\n)":                              "[3 4 5]",
		"\ng(\n1, " + allow + ")":                               "[3]",
		"\n" + allow + "for g() {\ng()\n}":                      "[3 5]",
		"\n" + allow + "if g() &&\ng() {\ng()\n} else {\ng() }": "[3 4]",
		"\n" + allow + "g(func() {\ng()\n}, 1)":                 "[3 5]",
		"\n" + allow + "switch g() {\ncase 1:\ng()\n}":          "[3 6]",
		"\nswitch {\n" + allow + "case g():\ng()\n}":            "[4]",
		"\nselect {\n" + allow + "case c <- g():\ng()\n}":       "[4]",
		"\n" + allow + "outer:\nfor g() {\ng()\n}":              "[4 6]",
		"\n/*line b.y:50*/g() " + allow:                         "[50]",
		"\n" + allow + "\ng()":                                  loose,
		"\ng()\n" + allow:                                       loose,
		"\ng(\n" + allow + "1,\n)":                              loose,
	})
}

// A line comment in place of a block comment would swallow the code after it.
func TestCorrectionKeepsCode(t *testing.T) {
	for src, want := range map[string]string{
		"/* hot:frame */\nfunc f() {}":                     "//hot:frame",
		"/* hot:frame */ func f() {}":                      "",
		"var n = 1 /* hot:allow heap -- r */ +\n2":         "",
		"func f() {\ng() // hot:allow heap -- r\n}":        "//hot:allow heap -- r",
		"func f() {\n/* hot:allow heap -- r */\ng(\n1)\n}": "//hot:allow heap -- r",
	} {
		if set := scan(t, "package p\n"+src); len(set.Problems) != 1 || set.Problems[0].Corrected != want {
			t.Errorf("%q: got %#v, want the correction %q", src, set.Problems, want)
		}
	}
}

package differential

import "fmt"

// control runs body under a branch, a loop or a deferred call.
func (g *generator) control(body string) string {
	if !g.Steady && g.IntN(14) == 13 {
		return g.emit(pick(g, errorHandlers...), "$B", body)
	}
	if g.takes(Recovery, 5) {
		return g.emit(pick(g, recoveredCalls...), "$B", body)
	}
	return g.emit(pick(g, controls...), "$B", body)
}

// errorHandlers may allocate in every frame of a steady root.
var errorHandlers = []form{
	{use: "func() {\ndefer func() {\nif recover() != nil {\n$B\n}\n}()\nif s.N%2 == 0 { panic(\"stop\") }\n}()"},
	{decls: "~func Err#(n int) error { if n%2 == 0 { return io.EOF }; return nil }", use: "if Err#(s.N) != nil {\n$B\n}"},
}

var controls = []form{
	{use: "if s.N%2 == 0 {\n$B\n}"},
	{use: "if s.N%3 == 0 { s.Sum++ } else {\n$B\n}"},
	{use: "switch s.N % 3 {\ncase 0: s.Sum++; fallthrough\ncase 1:\n$B\ndefault: s.Sum--\n}"},
	{use: "switch s.Boxed.(type) {\ncase string: s.Sum++\ncase int:\n$B\n}"},
	{use: "for range 2 {\n$B\n}"},
	{use: "for i := 0; ; i++ {\nif i == 2 { break }\n$B\n}"},
	{use: "for _, c := range \"aé\" {\nif c < 128 { continue }\n$B\n}"},
	{use: "i := 0\nagain#:\n$B\nif i++; i < 2 { goto again# }"},
	{use: "select {\ncase <-s.Never: s.Sum++\ndefault:\n$B\n}"},
	{use: "s.Ints <- 1\nselect {\ncase <-s.Never:\ncase <-s.Ints:\n$B\n}"},
	{use: "func() {\n$B\n}()"},
	{use: "f := func() {\n$B\n}\nf()\nf()"},
	{use: "func() {\ndefer func() {\n$B\n}()\ns.Sum++\n}()"},
	{use: "if s.N < 0 { panic(fmt.Sprint(\"bad \", s.N)) }\n$B"},
	{use: "if s.N >= 0 {\n$B\n} else { panic(s.N) }"},
	{use: "if s.N%2 == 0 {\n$B\nif s.N < 0 { os.Exit(1) }\n}"},
	{use: "if s.N < 0 {\n$B\npanic(\"bad\")\n}"},
	{decls: "const Debug# = false", use: "if Debug# {\n$B\n}"},
	{decls: "~func Fail#(n int) { panic(strconv.Itoa(n)) }", use: "if s.N < 0 {\n$B\nFail#(s.N)\n}"},
	{decls: "~func Check#(n int) { if n < 0 { panic(n) } }", use: "if s.N%2 == 1 {\n$B\nCheck#(s.N)\n}"},
	{decls: "~func Try#() { defer func() { recover() }(); panic(\"stop\") }", use: "if s.N%2 == 1 {\n$B\nTry#()\n}"},
	{decls: "var Once# sync.Once", use: "Once#.Do(func() {\n$B\n})"},
	{use: "for range slices.Values(s.Fixed[:2]) {\n$B\n}"},
	{decls: "~func Seq#(yield func(*$S) bool) { _ = yield(nil) && yield(nil) }", use: "for range Seq# {\n$B\n}"},
	{
		decls: "func Seq#(s *$S) iter.Seq[*$S] { return func(yield func(*$S) bool) { yield(s) } }",
		use:   "for s := range Seq#(s) {\n$B\nif s.N == 3 { break }\n}",
	},
	{use: "pair := [2]*$S{s, s}\nslices.SortFunc(pair[:], func(s, _ *$S) int {\n$B\nreturn s.N\n})"},
	{use: "sort.Search(2, func(int) bool {\n$B\nreturn true\n})"},
}

// directCall runs body in a function whose identity the compiler knows.
func (g *generator) directCall(body string) string {
	return g.emit(g.choose(directCalls, genericCalls, embeddedCalls, recursiveCalls), "$B", body)
}

var directCalls = []form{
	{"~func F#(s *$S) {\n$B\n}", "F#(s)"},
	{"~func F#(s *$S) {\n$B\n}", "func() { defer F#(s) }()"},
	{"~func F#(all ...*$S) {\nfor _, s := range all {\ns.Sum++\n$B\n}\n}", "F#(s, s)"},
	{"func F#(s *$S, n int) {\nif n > 0 { F#(s, n-1); return }\n$B\n}", "F#(s, 3)"},
	{"func F#(s *$S, n int) { if n > 0 { G#(s, n-1) } }\n~func G#(s *$S, n int) {\nif n == 1 {\n$B\n}\nF#(s, n)\n}", "F#(s, 12)"},
	{"type T# struct{ N int }\n~func (T#) M(s *$S) {\n$B\n}", "T#{s.N}.M(s)"},
	{"type T# struct{}\n~func (*T#) M(s *$S) {\n$B\n}\ntype U# struct{ N int; T# }\nvar V# U#", "V#.M(s)"},
	{"type T# int\n~func (T#) M(s *$S) {\n$B\n}", "T#.M(1, s)"},
	{"~func F#[T any](s *$S, _ T) {\n$B\n}", "F#(s, s.Text)"},
	{"type T#[E any] struct{ V E }\n~func (*T#[E]) M(s *$S) {\n$B\n}\nvar V# T#[*int]", "V#.M(s)"},
	{"type T# struct{}\nfunc (T#) M#(s *$S) {\n$B\n}\n~func F#[T interface{ M#(*$S) }](s *$S, v T) { v.M#(s) }", "F#(s, T#{})"},
	{
		"type T# int\nfunc (*T#) M#(s *$S) {\n$B\n}\nvar V# T#\ntype U# int\nfunc (*U#) M#(s *$S) { s.Pointer = new(int) }\n" +
			"~func F#[T any, P interface{ *T; M#(*$S) }](s *$S, v *T) { P(v).M#(s) }\nfunc init() { F#(new($S), new(U#)) }",
		"F#(s, &V#)",
	},
	{"type T# struct{ S *$S }\n~func (t T#) All(yield func(int) bool) {\ns := t.S\n$B\nyield(s.N)\n}", "for n := range (T#{s}).All { s.Sum += n }"},
}

// guardedCall runs body in a function that tests its argument, and passes it a constant.
// Whether the test holds is left to chance.
func (g *generator) guardedCall(body string) string {
	guard := pick(g, guards...)
	if g.IntN(2) == 1 {
		guard = g.integerGuard()
	}
	holes := []string{"$B", body, "$T", guard.typ, "$C", pick(g, guard.tests...), "$V", pick(g, guard.values...), "$W", pick(g, guard.values...)}
	return g.emit(pick(g, guardedCalls...), holes...)
}

var guardedCalls = []form{
	{"~func F#(s *$S, p $T) {\nif $C {\n$B\n}\n}", "F#(s, $V)"},
	{"~func F#(s *$S, p $T) {\nif $C { return }\n$B\n}", "F#(s, $V)"},
	{"~func F#(s *$S, p $T) {\nif $C {\n$B\n}\n}", "F#(s, $V)\nF#(s, $W)"},
	{"~func F#(s *$S, p $T) {\nif $C {\n$B\n}\n}\n~func G#(s *$S, p $T) { F#(s, p) }", "G#(s, $V)"},
	{"~func Is#(s *$S, p $T) bool { return $C }\n~func F#(s *$S, p $T) {\nif Is#(s, p) {\n$B\n}\n}", "F#(s, $V)"},
	{"~func F#(s *$S, p $T) {\nfunc() {\nif $C {\n$B\n}\n}()\n}", "F#(s, $V)"},
	{"~func F#(s *$S, p $T) {\nif s.N%2 == 0 { p = $W }\nif $C {\n$B\n}\n}", "F#(s, $V)"},
	{"~func F#(s *$S, p $T) {\nfor range 2 {\nif $C {\n$B\n}\np = $W\n}\n}", "F#(s, $V)"},
	{"~func F#(s *$S, p $T) {\ndefer func() {\nif $C {\n$B\n}\n}()\np = $W\n}", "F#(s, $V)"},
	{"~func Set#(s *$S, p *$T) { *p = $W }\n~func F#(s *$S, p $T) {\nSet#(s, &p)\nif $C {\n$B\n}\n}", "F#(s, $V)"},
	{"func F#(s *$S, p $T, again bool) {\nif $C {\n$B\n}\nif again { F#(s, $W, false) }\n}", "F#(s, $V, true)"},
}

// A guard is a type for the parameter p, with values to pass and tests to make.
type guard struct {
	typ           string
	values, tests []string
}

var guards = []guard{
	{"bool", []string{"true", "false"}, []string{"p", "!p", "p && s.N%2 == 0", "p || s.N%2 == 0"}},
	{"string", []string{`""`, `"a"`, `"éa"`}, []string{`p == ""`, `len(p) > 2`, `p < "b"`, `p != "" && p[0] == 'a'`}},
	{"*int", []string{"nil", "&s.Sum"}, []string{"p == nil", "p != nil"}},
	{"[]int", []string{"nil", "s.Fixed[:0]", "s.Fixed[:2]", "s.Fixed[:0:0]"}, []string{"p == nil", "len(p) > 0", "cap(p) > 0", "len(p) == 0"}},
	{"any", []string{"nil", "1", "int8(1)", `"a"`, "(*int)(nil)"}, []string{"p == nil", "p != nil", "p == 1"}},
	{"float64", []string{"0", "0.1", "-1"}, []string{"p > 0", "p/p != 1", "float64(float32(p)) == p"}},
}

func (g *generator) integerGuard() guard {
	operand := "p"
	for range g.IntN(3) {
		operand = fmt.Sprintf("(%s %s %s)", operand, pick(g, "+", "-", "*", "/", "%", "&", "|", "^", "&^", "<<", ">>"), g.number(1, 2, 3, 7))
	}
	return guard{
		typ:    pick(g, "int", "int8", "uint8", "uint32"),
		values: []string{"0", "1", "2", "5", "100", "127"},
		tests:  []string{operand + pick(g, " == ", " != ", " < ", " >= ") + g.number(0, 1, 4, 100)},
	}
}

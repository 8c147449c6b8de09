package differential

var recursiveCalls = extension{Recursion, []form{
	{"var F# func(*$S, int)\nfunc init() { F# = func(s *$S, n int) {\nif n > 0 { F#(s, n-1); return }\n$B\n} }", "F#(s, 2)"},
	{"func F#(s *$S, n int) {\nif n == 70 {\n$B\nreturn\n}\nF#(s, n+1)\n}", "F#(s, 0)"},
	{"func F#(s *$S, f func(*$S), n int) {\nif n == 0 { f(s); return }\nF#(s, func(s *$S) {\n$B\n}, n-1)\n}", "F#(s, func(*$S) {}, 1)"},
	{"func F#(s *$S, a, b bool) {\nif a {\n$B\nreturn\n}\nG#(s, b, a)\n}\n~func G#(s *$S, a, b bool) { F#(s, a, b) }", "F#(s, false, true)"},
	{"type N# struct{ Next interface{ M#(*$S) } }\nfunc (n *N#) M#(s *$S) {\nif n.Next != nil { n.Next.M#(s); return }\n$B\n}\nvar V# = N#{&N#{&N#{}}}", "V#.M#(s)"},
	{"func F#[A, B any](s *$S, a A, b B) {\nif _, ok := any(a).(*Vec); ok {\n$B\nreturn\n}\nF#(s, b, a)\n}", "F#(s, &s.Sum, (*Vec)(nil))"},
}}

var recursiveHops = extension{Recursion, []form{
	{"func Even#(n int, v $T) $T { if n == 0 { return v }; return Odd#(n-1, v) }\n~func Odd#(n int, v $T) $T { return Even#(n-1, v) }", "Even#(2, $V)"},
	{"func Turn#(n int, a, b, c $T) $T { if n == 0 { return a }; return Turn#(n-1, b, c, a) }\n~func Via#(v $T) (none $T) { return Turn#(2, none, none, v) }", "Via#($V)"},
	{"func Fill#(n int, p *$T, v $T) { if n == 0 { *p = v } else { Fill#(n-1, p, v) } }\n~func Via#(v $T) (result $T) { Fill#(2, &result, v); return }", "Via#($V)"},
	{"~func Sixth#(v $T) (_, _, _, _, _ int, last $T) { return 0, 0, 0, 0, 0, v }\n~func Via#(v $T) $T { _, _, _, _, _, last := Sixth#(v); return last }", "Via#($V)"},
}}

// In recursiveTexts $V is a short string that is made anew.
var recursiveTexts = []form{
	{"func F#(s *$S, t string, n int) {\ns.Sum += len(t)\nif n > 0 { F#(s, $V, n-1) }\n}", "F#(s, \"\", 2)"},
	{"func F#(s *$S, t string, n int) {\ns.Sum += len(t)\nfor range n { F#(s, $V, n-1) }\n}", "F#(s, \"\", 2)"},
	{"func F#(s *$S, t string, n int) {\ns.Sum += len(t)\nfor range n { G#(s, $V, n-1) }\n}\n~func G#(s *$S, t string, n int) { F#(s, t, n) }", "F#(s, \"\", 2)"},
	{"~func Do#(f func()) { f() }\nfunc F#(s *$S, t string, n int) {\ns.Sum += len(t)\nif n > 0 { Do#(func() { F#(s, $V, n-1) }) }\n}", "F#(s, \"\", 2)"},
	{"func F#(s *$S, t string, n int) string {\nif n > 0 { s.Sum += len(F#(s, $V, n-1)) }\nreturn t\n}", "F#(s, \"\", 2)"},
}

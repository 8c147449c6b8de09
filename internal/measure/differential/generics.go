package differential

var genericCalls = extension{Generics, []form{
	{"~func F#[E any](s *$S, _ []E) {\n$B\n}\n~func G#(s *$S) { F#(s, s.Items) }", "G#(s)"},
	{"~func F#[E any](s *$S, e E) {\nif _, ok := any(e).(*int); ok {\n$B\n}\n}", "F#(s, &s.Sum)"},
	{"~func F#[E any](s *$S, e E) {\nswitch any(e).(type) {\ncase *Vec: s.Sum++\ndefault:\n$B\n}\n}\nfunc init() { F#(new($S), new(Vec)) }", "F#(s, &s.Sum)"},
	{"~func F#[E comparable](s *$S, e E) {\nvar zero E\nif e == zero {\n$B\n}\n}", "F#(s, s.N%2)"},
	{"~func F#[E ~int8 | ~int64](s *$S, e E) {\nif e*100 < 0 {\n$B\n}\n}", "F#(s, int64(2))\nF#(s, int8(2))"},
	{"type T#[E any] struct{ V E }\n~func (T#[E]) M(s *$S) {\n$B\n}\ntype A#[E any] = T#[[]E]", "A#[int]{}.M(s)"},
	{"type Fn# func(*$S)\nfunc (f Fn#) M(s *$S) { f(s) }\ntype W#[C interface{ M(*$S) }] struct{ C C }\n~func (w *W#[C]) Step(s *$S) { w.C.M(s) }\n" +
		"var Other# interface{ M(*$S) } = Fn#(func(*$S) {})\nvar V# = W#[Fn#]{func(s *$S) {\n$B\n}}", "Other#.M(s)\nV#.Step(s)"},
}}

var genericFuncValues = extension{Generics, []form{
	{"~func Build#[F ~ func(*$S)]() F { return func(s *$S) {\n$B\n} }\nvar F# = Build#[func(*$S)]()", "F#"},
	{"type T#[E any] struct{ V E }\n~func (*T#[E]) M(s *$S) {\n$B\n}\nvar F# = new(T#[int]).M", "F#"},
	{"type T# int\nfunc (T#) M#(s *$S) {\n$B\n}\n~func Bind#[E interface{ M#(*$S) }](e E) func(*$S) { return e.M# }\nvar F# = Bind#(T#(1))", "F#"},
}}

var genericImplementations = extension{Generics, []form{
	{"type Fn# func(*$S)\nfunc (f Fn#) $M(s *$S) { f(s) }\n~func Box#[E $T](e E) $T { return e }\nvar _ $T = Fn#(func(*$S) {})\nvar V# = Box#(Fn#(func(s *$S) {\n$B\n}))", "V#"},
	{"type T# int\n~func (*T#) $M(s *$S) {\n$B\n}\n~func New#[E any, P interface{ *E; $T }]() $T { return P(new(E)) }\nvar V# = New#[T#]()", "V#"},
	{"type T# struct{}\n~func (T#) $M(s *$S) {\n$B\n}\n~func Get#[E any](x any) E { return x.(E) }\nvar V# = Get#[$T](map[int]any{1: T#{}}[1])", "V#"},
	{"type T# struct{}\n~func (T#) $M(s *$S) {\n$B\n}\ntype W#[E $T] struct{ E E }\n~func (w *W#[E]) $M(s *$S) { w.E.$M(s) }\nvar V# W#[T#]", "&V#"},
}}

// genericHops are for funcs and interfaces, which need no box.
var genericHops = extension{Generics, []form{
	{"~func As#[E any](v any) E { return v.(E) }", "As#[$T]($V)"},
	{"~func As#[E any](v any) (e E) { switch v := v.(type) { case E: e = v }; return }", "As#[$T]($V)"},
	{"~func Box#[E any](e E) any { return e }", "Box#($V).($T)"},
	{"~func Cast#[A, B any](a A) B { b, _ := any(a).(B); return b }", "Cast#[$T, $T]($V)"},
	{"~func First#[L ~[]E, E any](all L) E { return all[0] }", "First#([]$T{$V})"},
	{"~func Apply#[A, B any](a A, f func(A) B) B { return f(a) }", "Apply#($V, func(v $T) $T { return v })"},
}}

var genericPlaces = extension{Generics, []form{
	{"type H# map[int]$T\nfunc (h H#) Bind(v $T) { h[1] = v }\n~func Defaults#[B interface{ Bind($T) }](b B) { b.Bind($V) }\nvar P# = H#{0: $I}\nfunc init() { Defaults#(P#) }", "P#[s.N%2]"},
	{"type H# struct{ F [2]$T }\nfunc (h *H#) Define#(k int, v $T) { h.F[k] = v }\ntype M#[K any] interface{ Define#(K, $T) }\n" +
		"~func Trace#[K any](m M#[K], k K) { m.Define#(k, $V) }\nvar P# = H#{[2]$T{$I, $I}}\nfunc init() { Trace#[int](&P#, 1) }", "P#.F[s.N%2]"},
	{"var P# = []any{$I}\n~func Add#[E any](e E) { P# = append(P#, e) }\nfunc init() { Add#($V) }", "P#[s.N%2].($T)"},
	{"~func Filter#[E any](all ...any) (out []E) { for _, x := range all { if e, ok := x.(E); ok { out = append(out, e) } }; return }\nvar P# = append(Filter#[$T](7, $V), $I)", "P#[s.N%2]"},
	{"var P# = map[int]$T{0: $I}\n~func Put#[M ~map[K]E, K comparable, E any](m M, k K, e E) { m[k] = e }\nfunc init() { Put#(P#, 1, $V) }", "P#[s.N%2]"},
	{"type H# struct{ F $T }\nvar P# = H#{$I}\n~func Reset#[E ~struct{ F $T }](p *E) { *p = E{$V} }\nfunc init() { Reset#(&P#) }", "P#.F"},
}}

// genericConsumers may make a value escape where a plain function would not.
var genericConsumers = extension{Generics, []form{
	{"~func Count#[E any](v $T, _ E) int { return len([]$T{v}) }\n~func Read#(v $T) int { return Count#(v, 1) }", "s.Sum += Read#($V)"},
	{"type R#[E any] struct{ E E }\n~func (*R#[E]) Read(s *$S, v $T) int { return $R }\nvar V# R#[int]\n~func Read#(s *$S, v $T) int { return V#.Read(s, v) }", "s.Sum += Read#(s, $V)"},
	{"type R# struct{}\nfunc (R#) Read(s *$S, v $T) int { return $R }\n~func Read#[E interface{ Read(*$S, $T) int }](s *$S, e E, v $T) int { return e.Read(s, v) }", "s.Sum += Read#(s, R#{}, $V)"},
}}

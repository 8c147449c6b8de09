package differential

var embeddedCalls = extension{Embedding, []form{
	{"type T# int\n~func (*T#) M(s *$S) {\n$B\n}\ntype U# struct{ *T# }\ntype W# struct{ N int; U# }\nvar V# W#", "V#.M(s)"},
	{"type T# int\n~func (T#) M(s *$S) {\n$B\n}\ntype U# struct{ N int; T# }", "U#.M(U#{}, s)"},
	{"type T# int\n~func (T#) M(s *$S) {\n$B\n}\ntype U# struct{ T# }\n~func (u U#) M(s *$S) { u.T#.M(s) }", "U#{}.M(s)"},
	{"type I# interface{ M#(*$S) }\ntype T# struct{}\nfunc (T#) M#(s *$S) {\n$B\n}\ntype U# struct{ N int; I# }\nvar V# = U#{1, T#{}}", "V#.M#(s)"},
}}

var embeddedFuncValues = extension{Embedding, []form{
	{"type T# int\n~func (*T#) M(s *$S) {\n$B\n}\ntype U# struct{ N int; T# }\nvar F# = new(U#).M", "F#"},
	{"type Fn# func(*$S)\nfunc (f Fn#) M(s *$S) { f(s) }\ntype U# struct{ N int; Fn# }\nvar F# = U#{1, func(s *$S) {\n$B\n}}.M", "F#"},
}}

// In most of embeddedImplementations the embedded type is also boxed by itself, holding something harmless.
var embeddedImplementations = extension{Embedding, []form{
	{"type Fn# func(*$S)\nfunc (f Fn#) $M(s *$S) { f(s) }\nvar Other# $T = Fn#(func(*$S) {})\ntype U# struct{ Fn#; N int }\nvar V# $T = U#{func(s *$S) {\n$B\n}, 1}", "[2]$T{Other#, V#}[1]"},
	{"type Fn# func(*$S)\nfunc (f Fn#) $M(s *$S) { f(s) }\nvar _ $T = Fn#(func(*$S) {})\ntype U# struct{ N int; Fn# }\nvar V# = U#{Fn#: func(s *$S) {\n$B\n}}", "&V#"},
	{"type L# []func(*$S)\nfunc (l L#) $M(s *$S) { for _, f := range l { f(s) } }\nvar _ $T = L#{func(*$S) {}}\ntype U# struct{ *L# }\nvar V# = U#{&L#{func(s *$S) {\n$B\n}}}", "V#"},
	{"type T# struct{}\n~func (T#) $M(s *$S) {\n$B\n}\ntype Idle# struct{}\nfunc (Idle#) $M(*$S) {}\ntype U# struct{ $T }\ntype W# struct{ N int; *U# }\n" +
		"var V# = W#{1, &U#{Idle#{}}}\nfunc init() { V#.$T = T#{} }", "&V#"},
	{"type T# struct{}\n~func (T#) $M(s *$S) {\n$B\n}\nfunc (T#) More#() {}\ntype Wide# interface{ $T; More#() }\nvar V# = struct{ N int; Wide# }{1, T#{}}", "&V#"},
	{"type T#[E any] struct{ V E }\n~func (*T#[E]) $M(s *$S) {\n$B\n}\ntype U#[E any] struct{ N int; T#[[]E] }\nvar V# U#[int]", "&V#"},
}}

var embeddedPlaces = extension{Embedding, []form{
	{"type In# struct{ F $T }\n~func (i *In#) Set(v $T) { i.F = v }\ntype H# struct{ N int; In# }\nvar P# = H#{1, In#{$I}}\nfunc init() { var h interface{ Set($T) } = &P#; h.Set($V) }", "P#.F"},
	{"type In# struct{ F $T }\ntype H# struct{ *In# }\nvar P# = H#{&In#{$I}}\nfunc init() { copied := P#; copied.F = $V }", "P#.F"},
	{"type In# struct{ F $T }\ntype Twin# In#\n~func (t *Twin#) Set(v $T) { t.F = v }\ntype H# struct{ In# }\nvar P# = H#{In#{$I}}\nfunc init() { (*Twin#)(&P#.In#).Set($V) }", "P#.F"},
}}

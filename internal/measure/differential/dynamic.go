package differential

// funcValueCall runs body in a function that is called through a value.
func (g *generator) funcValueCall(body string) string {
	typ := "func(*$S)"
	if g.takes(Contracts, 5) {
		typ = g.emit(form{"//hot:frame\ntype Handler# func(*$S)", "Handler#"})
	}
	value := g.emit(g.choose(funcValues, genericFuncValues, embeddedFuncValues, reflectedFuncValues), "$B", body)
	idle := g.emit(form{"func Idle#(*$S) {}", "Idle#"})
	if g.IntN(4) == 3 {
		g.emit(form{decls: "var Decoy# = func(s *$S) { s.Pointer = new(int) }"})
	}
	return g.emit(g.choose(funcCalls, workerCalls, fieldContracts), "$V", g.dispatch(typ, value, idle))
}

var fieldContracts = extension{Contracts, []form{
	{"type B# struct {\nF func(*$S) //hot:frame\n}\nvar V# B#", "V#.F = $V\nV#.F(s)"},
	{"type B# struct {\nF func(*$S) //hot:frame\n}\n~func Set#[E any](p *E, e E) { *p = e }\nvar V# B#", "Set#[func(*$S)](&V#.F, $V)\nV#.F(s)"},
	{"type B# struct {\nF func(*$S) //hot:frame\n}\ntype Twin# struct{ F func(*$S) }\n~func (b B#) Call(s *$S) { b.F(s) }", "B#(Twin#{$V}).Call(s)"},
}}

var funcValues = []form{
	{"~func F#(s *$S) {\n$B\n}", "F#"},
	{"var F# = func(s *$S) {\n$B\n}", "F#"},
	{"~func Make#(n int) func(*$S) { return func(s *$S) {\ns.Sum += n\n$B\n} }\nvar F# = Make#(1)", "F#"},
	{"type T# struct{ N int }\n~func (*T#) M(s *$S) {\n$B\n}\nvar F# = new(T#).M", "F#"},
	{"type T# int\nfunc (T#) M#(s *$S) {\n$B\n}\nvar I# interface{ M#(*$S) } = T#(1)\nvar F# = I#.M#", "F#"},
	{"~func F#[T any](s *$S) {\n$B\n}", "F#[string]"},
	{"func F#(s *$S) {\n$B\n}\n~func Wrap#(f func(*$S)) func(*$S) { return func(s *$S) { f(s) } }\nvar G# = Wrap#(F#)", "G#"},
}

var funcCalls = []form{
	{use: "$V(s)"},
	{use: "if f := ($V); f != nil { f(s) }"},
	{use: "func() { defer $V(s) }()"},
	{"~func Call#(s *$S, f func(*$S)) { f(s) }", "Call#(s, $V)"},
	{"~func Call#[T any](v T, f func(T)) { f(v) }", "Call#(s, $V)"},
	{"~func Call#[F ~ func(*$S)](s *$S, all ...F) { for _, f := range all { f(s) } }", "Call#(s, $V)"},
	{"type Func# func(*$S)\nfunc (f Func#) M#(s *$S) { f(s) }\n~func Call#(s *$S, i interface{ M#(*$S) }) { i.M#(s) }", "Call#(s, Func#($V))"},
}

// interfaceCall runs body in a method that is called through an interface.
func (g *generator) interfaceCall(body string) string {
	method := g.emit(form{use: "M#"})
	mark := ""
	if g.takes(Contracts, 4) {
		mark = "\n//hot:frame\n"
	}
	typ := g.emit(form{"type I# interface{" + mark + "$M(*$S) }", "I#"}, "$M", method)
	value := g.emit(g.choose(implementations, genericImplementations, embeddedImplementations, reflectedImplementations), "$B", body, "$M", method, "$T", typ)
	idle := g.emit(form{"type Idle# struct{}\nfunc (Idle#) $M(*$S) {}", "Idle#{}"}, "$M", method)
	if mark == "" && g.IntN(4) == 3 { // a contract would rightly report it
		g.emit(form{decls: "type Decoy# struct{}\nfunc (Decoy#) $M(s *$S) { s.Pointer = new(int) }\nvar _ $T = Decoy#{}"}, "$M", method, "$T", typ)
	}
	return g.emit(pick(g, methodCalls...), "$V", g.dispatch(typ, value, idle), "$M", method, "$T", typ)
}

var implementations = []form{
	{"type T# struct{}\n~func (T#) $M(s *$S) {\n$B\n}", "T#{}"},
	{"type T# struct{ N int }\n~func (*T#) $M(s *$S) {\n$B\n}\nvar V# T#", "&V#"},
	{"type T# struct{ A, B int }\n~func (T#) $M(s *$S) {\n$B\n}\nvar V# T#", "&V#"},
	{"type T# int\n~func (*T#) $M(s *$S) {\n$B\n}\ntype U# struct{ N int; T# }\nvar V# U#", "&V#"},
	{"type T# struct{}\n~func (T#) $M(s *$S) {\n$B\n}\ntype U# struct{ N int; $T }\nvar V# = U#{1, T#{}}", "&V#"},
	{"type T# int\n~func (*T#) $M(s *$S) {\n$B\n}", "struct{ *T# }{nil}"},
	{"type T#[E any] struct{ V E }\n~func (*T#[E]) $M(s *$S) {\n$B\n}\nvar V# T#[float64]", "&V#"},
	{"type T# struct{}\n~func (T#) $M(s *$S) {\n$B\n}\nvar V# any = T#{}", "V#.($T)"},
	{"type T# struct{}\n~func (T#) $M(s *$S) {\n$B\n}\nfunc (T#) Other#() {}\nvar V# interface{ Other#() } = T#{}", "V#.($T)"},
	{"type T# struct{}\n~func (T#) $M(s *$S) {\n$B\n}\n~func Zero#[E $T]() $T { var e E; return e }", "Zero#[T#]()"},
}

var methodCalls = []form{
	{use: "$V.$M(s)"},
	{use: "func() { defer $V.$M(s) }()"},
	{use: "f := $V.$M\nf(s)"},
	{use: "$T.$M($V, s)"},
	{use: "switch i := any($V).(type) {\ncase int: s.Sum += i\ncase interface{ $M(*$S) }: i.$M(s)\n}"},
	{"~func Call#(s *$S, i $T) { i.$M(s) }", "Call#(s, $V)"},
	{"~func Call#[E $T](s *$S, e E) { e.$M(s) }", "Call#(s, $V)"},
	{"~func Call#(s *$S, f func($T, *$S), i $T) { f(i, s) }", "Call#(s, $T.$M, $V)"},
}

// dispatch returns an expression that, on some turns at least, yields value. A place that starts out with
// the harmless idle is the harder case: a linter that overlooks the store still finds a target.
func (g *generator) dispatch(typ, value, idle string) string {
	value, idle = "("+typ+")("+value+")", "("+typ+")("+idle+")"
	if g.IntN(4) > 0 {
		value = g.route(typ, value, pick(g, hops, allocatingHops), genericHops, reflectedHops, recursiveHops)
		value = g.emit(g.choose(places, genericPlaces, embeddedPlaces, reflectedPlaces), "$T", typ, "$V", value, "$I", idle)
	}
	return g.route(typ, value, hops, genericHops, recursiveHops)
}

// places hold $V from the start of the program, beside or in place of $I.
var places = []form{
	{"var P# = $V", "P#"},
	{"var P# = $I\nfunc init() { P# = $V }", "P#"},
	{"var P# = $I\n~func Set#(p *$T, v $T) { *p = v }\nfunc init() { Set#(&P#, $V) }", "P#"},
	{"var P# = $I\n~func Set#[E any](p *E, v E) { *p = v }\nfunc init() { Set#(&P#, $V) }", "P#"},
	{"var P# = $I\nfunc init() { var set any = func(v $T) { P# = v }; set.(func($T))($V) }", "P#"},
	{"var P# = $I\nfunc init() { for _, P# = range []$T{$V} {} }", "P#"},
	{"var P# = $I\nfunc init() { done := make(chan bool); go func() { P# = $V; done <- true }(); <-done }", "P#"},
	{"var P# = $I\nfunc init() { reflect.ValueOf(&P#).Elem().Set(reflect.ValueOf($V)) }", "P#"},
	{"var P# = [...]$T{$I, $V}", "P#[s.N%2]"},
	{"var P# = []$T{$I}\nfunc init() { P# = append(P#, $V) }", "P#[s.N%2]"},
	{"var P# = []$T{$I}\nfunc init() { P# = slices.Insert(P#, 0, $V) }", "P#[s.N%2]"},
	{"var P# = [2]$T{$I, $I}\nfunc init() { copy(P#[1:], []$T{$V}) }", "P#[s.N%2]"},
	{"var P# = [2]$T{$I, $I}\nfunc init() { _ = append(P#[:0], $V) }", "P#[s.N%2]"},
	{"var P# = map[int]$T{0: $I}\nfunc init() { alias := P#; alias[1] = $V }", "P#[s.N%2]"},
	{"var P# = map[int]$T{0: $I}\nfunc init() { maps.Copy(P#, map[int]$T{1: $V}) }", "P#[s.N%2]"},
	{"type H# struct{ A, B $T }\nvar P# = &H#{$I, $V}", "P#.B"},
	{"type H# struct{ F $T }\n~func (h *H#) Set(v $T) { h.F = v }\nvar P# = H#{$I}\nfunc init() { set := P#.Set; set($V) }", "P#.F"},
	{"type H# struct{ F $T }\nvar P# = H#{$I}\nfunc init() { p := &P#.F; *p = $V }", "P#.F"},
	{"type H# struct{ F $T }\ntype K# H#\nvar P# = H#{$I}\nfunc init() { (*K#)(&P#).F = $V }", "P#.F"},
	{"type H# struct{ F $T }\nvar P# = H#{$I}\nfunc init() { P# = struct{ F $T }{$V} }", "P#.F"},
	{"type H#[E any] struct{ F E }\n~func (h *H#[E]) Set(v E) { h.F = v }\nvar P# = H#[$T]{$I}\nfunc init() { P#.Set($V) }", "P#.F"},
	{"type H# struct{ Next *H#; F $T }\nvar P# = &H#{&H#{nil, $V}, $I}", "P#.Next.F"},
	{"var P# atomic.Pointer[$T]\nfunc init() { a, b := $I, $V; P#.Store(&a); P#.Swap(&b) }", "(*P#.Load())"},
}

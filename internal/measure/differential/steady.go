package differential

// settling returns a subject for a steady root: storage that grows or is set up on first use, and something
// that may undo that in every frame.
func (g *generator) settling() string {
	if g.IntN(6) == 5 {
		return g.emit(pick(g, failures...), "$B", g.certain())
	}
	store := pick(g, stores...)
	typ := g.emit(form{"type H# struct{ N int; V $T }", "H#"}, "$T", store.typ)
	reach, undo := "p := "+g.emit(pick(g, holders...), "$H", typ), pick(g, undoings...)
	switch g.IntN(3) {
	case 1:
		undo = pick(g, store.undoings...)
	case 2:
		undo = form{use: "p.N++"}
	}
	use := g.emit(pick(g, settlingCalls...), "$B", store.use, "$H", typ)
	after := g.emit(pick(g, settlingCalls...), "$B", g.emit(undo, "$H", typ, "$T", store.typ), "$H", typ)
	return reach + "\n" + use + "\n" + after
}

// A store is a type for the field p.V, code that fills it, and what else may then be done to it.
type store struct {
	typ, use string
	undoings []form
}

func statements(texts ...string) (forms []form) {
	for _, text := range texts {
		forms = append(forms, form{use: text})
	}
	return forms
}

var (
	sliceUndoings = statements("p.V = p.V[:0]", "p.V = slices.Clip(p.V[:1])", "p.V = p.V[:0:0]", "p.V = p.V[len(p.V):]",
		"p.V = slices.Delete(p.V, 0, len(p.V))", "clear(p.V)", "p.V, s.Other = s.Other[:0:0], p.V[:0]", "p.V = s.Fixed[:0:1]")

	stores = []store{
		{"[]int", "p.V = append(p.V[:0], 1, 2, s.N)", sliceUndoings},
		{"[]int", "p.V = append(p.V, 1, s.N)", sliceUndoings},
		{"[]int", "if cap(p.V) < 8 { p.V = make([]int, 8) }\np.V = p.V[:8]", sliceUndoings},
		{"[]int", "if len(p.V) < 8 { p.V = make([]int, 8) }", sliceUndoings},
		{"[]int", "if cap(p.V) < 8 { p.V = make([]int, 4) }", sliceUndoings},
		{"[]int", "p.V = slices.Grow(p.V[:0], 8)[:8]", sliceUndoings},
		{"[]int", "s.Other = append(p.V[:0], 1, 2, 3)", statements("p.V = s.Other", "s.Sum += len(p.V)")},
		{"[2][]int", "p.V[s.N%2] = append(p.V[s.N%2][:0], 1, 2)", statements("clear(p.V[:])", "p.V[0], p.V[1] = p.V[1], p.V[0]", "p.V[1] = nil", "copy(p.V[:], s.Lists)")},
		{"map[int][]int", "if p.V == nil { p.V = map[int][]int{} }\np.V[s.N%4] = append(p.V[s.N%4][:0], 1, 2)",
			statements("clear(p.V)", "delete(p.V, s.N%4)", "for k, v := range p.V { p.V[k] = v[:0] }", "maps.DeleteFunc(p.V, func(int, []int) bool { return true })")},
		{"map[int]*Vec", "if p.V == nil { p.V = map[int]*Vec{} }\nif p.V[s.N%4] == nil { p.V[s.N%4] = new(Vec) }",
			statements("clear(p.V)", "delete(p.V, s.N%4)", "p.V[s.N%4] = nil", "p.V[s.N%4].X++")},
		{"map[int]*Vec", "if p.V == nil { p.V = map[int]*Vec{} }\nif _, ok := p.V[s.N%4]; !ok { p.V[s.N%4+4] = new(Vec) }", statements("p.V[s.N%4] = nil", "p.N++")},
		{"*Vec", "if p.V == nil { p.V = new(Vec) }", statements("p.V.X++", "p.V = s.Spare", "p.V, s.Spare = nil, p.V", "if s.N%8 == 0 { p.V = nil }")},
		{"*Vec", "if p.V == nil { s.Pointer = new(int); p.V = s.Spare }", statements("p.N++", "p.V = &s.Point")},
		{"*Vec", "if p.V == nil { s.Pointer = new(int); if s.N < 0 { p.V = &s.Point } }", statements("p.N++", "p.V = &s.Point")},
		{"bool", "if !p.V { s.Pointer = new(int); p.V = true }", statements("p.V = !p.V", "p.V = s.N%2 == 0", "p.V = true")},
		{"int", "if p.V == 0 { s.Pointer = new(int); p.V = 3 }", statements("p.V--", "p.V = (p.V + 1) % 5", "p.V >>= 1", "p.V = 2")},
		{"sync.Once", "p.V.Do(func() { s.Pointer = new(int) })", statements("p.V = sync.Once{}", "p.N++")},
		{"sync.Pool", "v, ok := p.V.Get().(*Vec)\nif !ok { v = new(Vec) }\ns.Spare = v", statements("p.V.Put(s.Spare)", "s.Spare.X++")},
		{"[]*Vec", "if n := len(p.V); n == 0 { s.Spare = new(Vec) } else { s.Spare, p.V = p.V[n-1], p.V[:n-1] }", statements("p.V = append(p.V, s.Spare)", "s.Spare.X++")},
		{"bytes.Buffer", "p.V.WriteString(s.Long)", statements("p.V.Reset()", "p.V.Truncate(0)", "p.V = bytes.Buffer{}")},
		{"strings.Builder", "p.V.WriteString(s.Text)", statements("p.V.Reset()")},
	}
)

// holders give a pointer to a struct of type $H. Some give a new one in every frame.
var holders = []form{
	{"var V# $H", "&V#"},
	{"var V# = new($H)", "V#"},
	{"var V# [3]$H", "&V#[s.N%3]"},
	{"var V# = make([]$H, 3)\n~func Get#(n int) *$H { return &V#[n%3] }", "Get#(s.N)"},
	{"var V# = map[int]*$H{0: {}}", "V#[0]"},
	{"var V# any = new($H)", "V#.(*$H)"},
	{"var V# []$H\n~func Spawn#() *$H { V# = append(V#[:0], $H{N: 1}); return &V#[0] }", "Spawn#()"},
	{"var V# [2]$H\n~func Wipe#() *$H { clear(V#[:]); return &V#[1] }", "Wipe#()"},
	{"func New#() *$H { return &$H{N: 1} }", "New#()"},
	{use: "new($H)"},
}

// undoings empty p.V, of type $T, whatever that is.
var undoings = []form{
	{use: "*p = $H{N: p.N}"},
	{use: "var zero $T\np.V = zero"},
	{"~func Fresh#(n int) $H { return $H{N: n} }", "*p = Fresh#(p.N)"},
	{"~func Zero#[E any](p *E) { var zero E; *p = zero }", "Zero#(&p.V)"},
	{"~func Zero#[E any](p *E) { var zero E; *p = zero }", "Zero#(p)"},
	{"type Twin# $H", "*(*Twin#)(p) = Twin#{}"},
	{"var Blank# $H", "if s.N%3 == 0 { p.V = Blank#.V }"},
}

// settlingCalls run a statement that uses p, of type *$H.
var settlingCalls = []form{
	{use: "{\n$B\n}"},
	{use: "{\n$B\n}"},
	{"~func F#(s *$S, p *$H) {\n$B\n}", "F#(s, p)"},
	{"~func (p *$H) M#(s *$S) {\n$B\n}", "p.M#(s)"},
	{"var F# = func(s *$S, p *$H) {\n$B\n}", "F#(s, p)"},
	{use: "func() { defer func() {\n$B\n}() }()"},
}

// failures run a statement before they return an error. It is nil whenever the program is run.
var failures = []form{
	{"var Quit# error\nfunc Stop#() { Quit# = io.EOF }\n~func F#(s *$S) error {\nif s.N%2 == 0 { return nil }\n$B\nreturn Quit#\n}", "F#(s)"},
	{"~func Check#(n int) error { if n < 0 { return io.EOF }; return nil }\n~func F#(s *$S) (err error) {\nif s.N%2 == 0 {\n$B\nerr = Check#(s.N)\n}\nreturn err\n}", "F#(s)"},
	{"~func F#(s *$S, err error) error {\nif s.N%2 == 0 {\n$B\nreturn err\n}\nreturn nil\n}", "F#(s, nil)"},
	{"~func F#(s *$S) error {\nif s.N < 0 {\n$B\nreturn io.EOF\n}\nreturn nil\n}", "F#(s)"},
	{"~func F#(s *$S) error {\nvar err error\nif s.N < 0 { err = io.EOF }\nif err != nil || s.N%2 == 0 {\n$B\nreturn err\n}\nreturn nil\n}", "F#(s)"},
}

package differential

// route returns an expression that yields value after up to two hops.
func (g *generator) route(typ, value string, basic []form, extensions ...extension) string {
	for range g.IntN(3) {
		value = g.emit(g.choose(basic, extensions...), "$T", typ, "$V", value)
	}
	return value
}

// hops pass $V, of type $T, along. None allocates of itself, though some make the value escape.
var hops = []form{
	{"~func Same#(v $T) $T { return v }", "Same#($V)"},
	{"~func Same#[E any](v E) E { return v }", "Same#($V)"},
	{"~func Last#(all ...$T) $T { return all[len(all)-1] }", "Last#($V)"},
	{"~func Pair#(v $T) (int, $T) { return 0, v }\n~func Second#(_ int, v $T) $T { return v }", "Second#(Pair#($V))"},
	{"~func Late#(v $T) (result $T) { defer func() { result = v }(); return }", "Late#($V)"},
	{"func Deep#(n int, v $T) $T { if n == 0 { return v }; return Deep#(n-1, v) }", "Deep#(2, $V)"},
	{"~func Out#(p *$T, v $T) { *p = v }\n~func Via#(v $T) (result $T) { Out#(&result, v); return }", "Via#($V)"},
	{"var Slot# $T\n~func Via#(v $T) $T { Slot# = v; return Slot# }", "Via#($V)"},
	{"var Pipe# = make(chan $T, 1)\n~func Via#(v $T) $T { Pipe# <- v; return <-Pipe# }", "Via#($V)"},
	{
		"var Pipe# = make(chan $T, 1)\n~func Via#(v $T) (result $T) {\nselect { case Pipe# <- v: default: }\n" +
			"select { case result = <-Pipe#: default: }\nreturn\n}",
		"Via#($V)",
	},
	{"~func Via#(v $T) $T { var a, b [1]$T; a[0] = v; copy(b[:], a[:]); return b[0] }", "Via#($V)"},
	{"~func Via#(v $T) (result $T) { for _, e := range [1]$T{v} { result = e }; return }", "Via#($V)"},
	{"~func Via#(v $T) (result $T) { for e := range slices.Values([]$T{v}) { result = e }; return }", "Via#($V)"},
	{"~func Via#(v $T) $T { return any(v).($T) }", "Via#($V)"},
	{"type Box# struct{ F $T }\n~func (b Box#) Get() $T { return b.F }", "(Box#{$V}).Get()"},
	{"type Box#[E any] struct{ F E }\n~func (b *Box#[E]) Get() E { return b.F }", "(&Box#[$T]{$V}).Get()"},
	{"type In# struct{ F $T }\ntype Box# struct{ N int; In# }", "(Box#{In#: In#{$V}}).F"},
	{use: "([]$T{$V})[0]"},
	{use: "(*new($V))"},
	{use: "(func() $T { return $V })()"},
}

// allocatingHops are for routes outside the frame.
var allocatingHops = []form{
	{use: "map[string]$T{\"a\": $V}[\"a\"]"},
	{use: "slices.Clone([]$T{$V})[0]"},
	{use: "slices.Collect(maps.Values(map[int]$T{1: $V}))[0]"},
	{use: "reflect.ValueOf($V).Interface().($T)"},
	{use: "list.New().PushBack($V).Value.($T)"},
	{use: "sync.OnceValue(func() $T { return $V })()"},
	{use: "(&sync.Pool{New: func() any { return $V }}).Get().($T)"},
	{"func Via#(v $T) $T { var m sync.Map; m.Store(1, v); got, _ := m.Load(1); return got.($T) }", "Via#($V)"},
	{"func Via#(v $T) (result $T) { defer func() { result = recover().($T) }(); panic(v) }", "Via#($V)"},
	{"func Via#(v $T) $T { c := make(chan $T); go func() { c <- v }(); return <-c }", "Via#($V)"},
	{"~func Later#(v $T) func() $T { return func() $T { return v } }", "Later#($V)()"},
}

package differential

import "strings"

// fillers do not allocate.
var fillers = []form{
	{use: "s.Sum += s.N * 3"},
	{use: "for _, n := range s.Items { s.Sum += n }"},
	{use: "s.Sum += s.Index[s.N] + len(s.Text[:s.N%2])"},
	{use: "s.Lock.Lock(); s.Sum++; s.Lock.Unlock()"},
	{use: "s.Fixed[s.N%8] = copy(s.Fixed[:], s.Items)"},
	{use: "if s.N < 0 { panic(\"bad \" + s.Text) }"},
}

func (g *generator) plain() string { return g.emit(pick(g, fillers...)) }

// certain returns a statement that allocates whenever it runs.
func (g *generator) certain() string {
	if !g.Steady && g.takes(Recovery, 6) {
		return g.thrown()
	}
	return pick(g, "s.Pointer = new(int)", "s.Other = make([]int, 3)", "s.Boxed = s.N + 300")
}

// A maker is a statement that leaves a new value in v, and a way to read that value.
type maker struct{ typ, make, read string }

var makers = []maker{
	{"*int", "v := new(int)", "*v"},
	{"*int", "v := new(s.N)", "*v"},
	{"*int", "n := s.N; v := &n", "*v"},
	{"*int", "var a [$N]int; v := &a[s.N%2]", "*v"},
	{"*int", "var v *int; for i := range 2 { v = &i }", "*v"},
	{"*Vec", "v := &Vec{s.N, 2}", "v.X"},
	{"[]int", "v := []int{s.N, 2}", "len(v)"},
	{"[]int", "v := make([]int, $N)", "v[1]"},
	{"[]int", "v := make([]int, s.N)", "len(v)"},
	{"[]int", "v := make([]int, s.N%2, $N)", "len(v)"},
	{"[]byte", "v := make([]byte, s.N&$N)", "len(v)"},
	{"[]int", "var a [$N]int; v := a[:]", "v[1]"},
	{"[]int", "v := s.Fixed[:]", "v[1]"},
	{"map[int]int", "v := make(map[int]int, $N)", "v[1]"},
	{"map[int]int", "v := map[int]int{1: s.N}", "v[1]"},
	{"chan int", "v := make(chan int, 1)", "len(v)"},
	{"func(*$S, int) int", "v := func(*$S, int) int { return s.N }", "v(s, 1)"},
	{"func(*$S, int) int", "n := 0; v := func(*$S, int) int { n++; return n }", "v(s, 1)"},
	{"func(*$S, int) int", "v := func(_ *$S, n int) int { return n }", "v(s, 1)"},
	{"func() int", "v := Vec{s.N, 1}.Sum", "len([]func() int{v})"},
}

// escape makes a value, passes it along, and then reads or keeps it.
func (g *generator) escape() string {
	m := pick(g, makers...)
	size := g.number(2, 8, 9, 31, 63, 8192, 8193, 16385)
	return g.emit(form{use: m.make}, "$N", size) + "\n" + g.consume(m.typ, "v", m.read)
}

func (g *generator) consume(typ, value, read string) string {
	return g.emit(g.choose(consumers, genericConsumers), "$T", typ, "$V", g.route(typ, value, hops, recursiveHops), "$R", read)
}

var consumers = []form{
	{use: "{ v := $V; s.Sum += $R }"},
	{use: "{ v := $V; func() { s.Sum += $R }() }"},
	{"~func Read#(s *$S, v $T) int { return $R }", "s.Sum += Read#(s, $V)"},
	{"~func Read#(s *$S, v $T) int { return $R }", "func() { defer Read#(s, $V) }()"},
	{"var Kept# $T", "Kept# = $V"},
	{"var Kept# $T\n~func Keep#(v $T, on bool) { if on { Kept# = v } }", "Keep#($V, s.N == 5)"},
}

func (g *generator) boxing() string {
	value := pick(g, "s.N + 300", "s.N", "byte(s.N)", "s.N > 2", "int16(s.N) - 9", "float64(s.N)", "s.Text", "s.Items",
		"Vec{s.N, 1}", "Vec{1, 2}", "&s.Sum", "struct{ P *int }{&s.Sum}", "struct{}{}", "[1]int8{int8(s.N)}",
		"[200]int{s.N}", "s.Index", "s.Ints", "4000", `"constant"`, "s.Boxed")
	boxed := g.emit(pick(g,
		form{use: "any($V)"},
		form{"~func Box#[E any](e E) any { return e }", "Box#($V)"},
		form{"~func First#(all ...any) any { return all[0] }", "First#($V)"},
	), "$V", value)
	return g.consume("any", boxed, "len([]any{v})")
}

func (g *generator) text() string {
	operand := func() string {
		return pick(g, "s.Text", "s.Long[:"+g.number(1, 15, 16, 17, 31, 32, 33)+"]", `"abc"`, "s.Text[:min(len(s.Text), 12)]")
	}
	raw := pick(g, "s.Bytes", "s.Bytes[:"+g.number(0, 1, 2, 32, 33)+"]", "s.Bytes[:s.N%"+g.number(32, 33, 34)+"]")
	if g.takes(Recursion, 4) {
		return g.emit(pick(g, recursiveTexts...), "$V", pick(g, "string(s.Bytes[:4])", "s.Long[:2] + s.Text[:1]", "string(rune(s.N + 200))"))
	}
	switch g.IntN(8) {
	case 0:
		return g.consume("[]byte", "[]byte("+operand()+")", "copy(v, s.Bytes)")
	case 1:
		return g.consume("[]rune", "[]rune("+operand()+")", "cap(v)")
	case 2:
		return pick(g, "if string("+raw+") == s.Text { s.Sum++ }", "s.Sum += s.Names[string("+raw+")]",
			"t := "+operand()+"; for range 2 { t += "+operand()+" }; s.Sum += len(t)")
	case 3:
		return "if len(s.Text) <= " + g.number(20, 29, 30, 40) + " {\n" + g.consume("string", `s.Text + "abc"`, "len(v)") + "\n}"
	}
	value := pick(g, operand()+" + "+operand(), operand()+" +\n"+operand()+" +\n"+operand(), "string("+raw+")",
		"string(rune(s.N + 200))", "string([]rune{rune(s.N), 'é'})")
	return g.consume("string", value, "len(v)")
}

func (g *generator) appends() string {
	count := 1 + g.IntN(3)
	holes := []string{
		"$E", strings.Repeat(", s.N", count),
		"$K", g.number(count-1, count, count, count+1),
		"$N", g.number(2, 4, 5, 8),
		"$C", g.number(4, 8, 12, 16),
		"$X", g.emit(g.choose(interferences, reflectedInterferences)),
	}
	// A slice that is filled before each append would double on every call. The limit is below steadyRuns, so that
	// one which gains an element on each run is seen to settle.
	return "if len(s.Items)+len(s.Other) < 90 {\n" + g.emit(pick(g, appendForms...), holes...) + "\n}"
}

// interferences come between a guard and its append. Some spend the room that the guard found.
var interferences = []form{
	{}, {}, {},
	{use: "s.Sum++"},
	{use: "s.Other = s.Other[:0]"},
	{use: "s.Items = s.Items[:0]"},
	{use: "s.Items = s.Items[:cap(s.Items)]"},
	{use: "s.Items, s.Other = s.Other, s.Items"},
	{use: "*s.ItemsAlias = nil"},
	{use: "func() { s.Items = slices.Clip(s.Items) }()"},
	{use: "func() { defer func() { s.Items = nil }() }()"},
	{use: "if s.N%2 == 0 && len(s.Items) < cap(s.Items) { s.Items = append(s.Items, 0) }"},
	{"~func Touch#(s *$S) { s.Sum++ }", "Touch#(s)"},
	{"~func Drop#(s *$S) { s.Items = nil }", "Drop#(s)"},
	{"~func Zero#[E any](p *E) { var zero E; *p = zero }", "Zero#(&s.Items)"},
	{"var Hook# = func(s *$S) { s.Items = nil }", "Hook#(s)"},
}

// In appendForms $E is the elements, $K about as many, $N and $C small numbers, and $X an interference.
var appendForms = []form{
	{use: "s.Items = append(s.Items$E)"},
	{use: "if len(s.Items) < cap(s.Items) {\n$X\ns.Items = append(s.Items$E)\n}"},
	{use: "if len(s.Items)+$K <= cap(s.Items) {\n$X\ns.Items = append(s.Items$E)\n}"},
	{use: "if cap(s.Items)-len(s.Items) >= $K {\n$X\ns.Items = append(s.Items$E)\n}"},
	{use: "room := cap(s.Items) - len(s.Items)\n$X\nif room > $K { s.Items = append(s.Items$E) }"},
	{use: "if cap(s.Items) >= $K {\n$X\ns.Items = append(s.Items[:0]$E)\n}"},
	{use: "if len(s.Items) >= $K { s.Items = append(s.Items[:len(s.Items)-$K]$E) }"},
	{use: "if len(s.Items)+$K <= cap(s.Items) { for range 2 { s.Items = append(s.Items$E) } }"},
	{use: "for range 3 {\nif len(s.Items)+$K > cap(s.Items) { break }\n$X\ns.Items = append(s.Items$E)\n}"},
	{use: "if len(s.Other) <= cap(s.Items)-len(s.Items) {\n$X\ns.Items = append(s.Items, s.Other...)\n}"},
	{"~func Fits#(s *$S) bool { return len(s.Items)+$K <= cap(s.Items) }", "if Fits#(s) {\n$X\ns.Items = append(s.Items$E)\n}"},
	{"~func Add#(to []int, s *$S) []int { return append(to$E) }", "s.Sum += len(Add#(s.Fixed[:$N:8], s))"},
	{use: "if len(s.Items) > $K { s.Items = append(s.Items[:1], s.Items[$K:]...) }"},
	{use: "kept := s.Items[:0]\n$X\nfor _, n := range s.Items { if n%2 == 0 { kept = append(kept, n) } }\ns.Items = kept"},
	{use: "kept := s.Items[:0]\nfor range s.Items { kept = append(kept$E) }\ns.Sum += len(kept)"},
	{use: "var a [$C]int\nb := a[:0]\nfor range $N { b = append(b$E) }\ns.Sum += len(b)"},
	{use: "b := make([]int, 0, $C)\nfor i := 0; i <= $N; i += 2 { if s.N%2 == 0 { b = append(b$E) } }\ns.Sum += len(b)"},
	{use: "var b []int\nfor range $K { b = append(b$E) }\ns.Sum += len(b)"},
	{"~func Build#(s *$S) []int { var b []int; for range $K { b = append(b, s.N) }; return b }", "s.Sum += len(Build#(s))"},
	{use: "var a [$C + 8]byte\ns.Sum += len(strconv.AppendInt(a[:$K], math.MinInt64+int64(s.N), 10))"},
	{use: "var a [$C]byte\ns.Sum += len(utf8.AppendRune(a[:$K], rune(s.N)<<14))"},
}

func (g *generator) maps() string {
	return g.emit(pick(g, mapForms...), "$N", g.number(1, 4, 7, 8, 9, 20))
}

var mapForms = []form{
	{use: "s.Index[s.N]++"},
	{use: "s.Names[s.Text] = 1"},
	{use: "for k := range s.Index { delete(s.Index, k) }"},
	{use: "if _, ok := s.Names[s.Text]; !ok { clear(s.Names) }"},
	{use: "m := map[int]int{}\nfor i := range $N { m[i+s.N] = i }\ns.Sum += len(m)"},
	{use: "m := map[int]int{-1: 1}\nfor i := range 30 { m[i%$N]++ }\ns.Sum += len(m)"},
	{use: "m := map[int]int{}\nfor i := range 3 { clear(m); for j := range $N { m[i+j] = j } }\ns.Sum += len(m)"},
	{use: "m := map[int][$N]int{}\nm[s.N] = [$N]int{}\ns.Sum += len(m)"},
	{use: "m := map[int]int{}\nput := func(k int) { m[k] = k }\nfor i := range $N { put(i) }"},
	{"~func Fill#(m map[int]int) { for i := range $N { m[i] = i } }", "m := map[int]int{}\nFill#(m)\nm[-1] = 1"},
}

func (g *generator) concurrency() string { return g.emit(pick(g, concurrencyForms...)) }

var concurrencyForms = []form{
	{"func Idle#() {}", "go Idle#()"},
	{"func Idle#(int) {}", "go Idle#(s.N)"},
	{"~func Add#(s *$S) { s.Sum++ }", "func() { for range 2 { defer Add#(s) } }()"},
	{"~func Add#(s *$S) { s.Sum++ }", "for range 2 { func() { defer Add#(s) }() }"},
	{"~func Add#(s *$S) { s.Sum++ }", "func() { for range slices.Values(s.Fixed[:1]) { defer Add#(s) } }()"},
	{use: "func() { s.Lock.Lock(); defer s.Lock.Unlock(); s.Sum++ }()"},
	{use: "var lock sync.Mutex\nlock.Lock()\nlock.Unlock()"},
	{use: "s.Ints <- s.N\ns.Sum += <-s.Ints"},
	{use: "select {\ncase s.Ints <- s.N: <-s.Ints\ncase <-s.Never:\ndefault:\n}"},
	{"var Pool# = sync.Pool{New: func() any { return new(Vec) }}", "Pool#.Put(Pool#.Get())"},
	{"var Count# atomic.Int64", "Count#.Add(1)"},
}

func (g *generator) library() string {
	call := pick(g, libraryCalls...)
	if g.Steady && strings.Contains(call, "Atoi") { // it allocates on an error path, which steady tolerates
		return libraryCalls[0]
	}
	return call
}

var libraryCalls = []string{
	"s.Sum += len(strconv.Itoa(s.N * 100))",
	"s.Sum += len(fmt.Sprint(s.N))",
	"n, _ := strconv.Atoi(s.Text); s.Sum += n",
	"s.Sum += len(strings.Split(s.Text, \"b\"))",
	"s.Sum += len(strings.ToUpper(s.Text))",
	"s.Sum += strings.Index(s.Long, s.Text) + len(strings.TrimSpace(s.Text))",
	"s.Sum += len(strings.Trim(s.Long, s.Text))",
	"var b strings.Builder; b.WriteString(s.Text); s.Sum += b.Len()",
	"for part := range strings.SplitSeq(s.Text, \"b\") { s.Sum += len(part) }",
	"s.Sum += utf8.RuneCountInString(s.Text) + int(math.Sqrt(float64(s.N)))",
	"slices.Sort(s.Items); slices.Reverse(s.Items)",
	"sort.Slice(s.Items, func(i, j int) bool { return s.Items[i] < s.Items[j] })",
	"s.Other = slices.Clone(s.Items)",
	"s.Items = slices.Insert(s.Items, 0, 1)",
	"s.Items = slices.DeleteFunc(s.Items, func(n int) bool { return n > 2 })",
	"s.Items = slices.AppendSeq(s.Items, slices.Values(s.Other))",
	"s.Index = maps.Clone(s.Index)",
	"for k := range maps.Keys(s.Index) { s.Sum += k }",
	"s.Sum += int(reflect.ValueOf(s).Kind())",
	"io.Discard.Write(s.Bytes)",
}

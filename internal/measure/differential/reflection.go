package differential

// Reflection allocates, so all of it happens as the program starts. Methods are looked up by constant and unique
// names: one that could be any would bear on all the programs of a module. So would a struct that is cast, unless
// the names of its fields are unique.

var reflectedFuncValues = extension{Reflection, []form{
	{"type Fn# func(*$S)\nvar F# = reflect.ValueOf(Fn#(func(s *$S) {\n$B\n})).Convert(reflect.TypeFor[func(*$S)]()).Interface().(func(*$S))", "F#"},
	{"type T# struct{}\nfunc (T#) Make#() func(*$S) { return func(s *$S) {\n$B\n} }\nvar F# = reflect.ValueOf(T#{}).MethodByName(\"Make#\").Call(nil)[0].Interface().(func(*$S))", "F#"},
	{"func F#(p unsafe.Pointer) {\ns := (*$S)(p)\ns.Sum++\n$B\n}\nvar G# = F#\nvar H# = *(*func(*$S))(unsafe.Pointer(&G#))", "H#"},
}}

var reflectedImplementations = extension{Reflection, []form{
	{"type T# struct{ N int }\n~func (*T#) $M(s *$S) {\n$B\n}\nvar V# = reflect.New(reflect.TypeFor[T#]()).Interface().($T)", "V#"},
	{"type T# struct{ N int }\n~func (*T#) $M(s *$S) {\n$B\n}\ntype H# struct{ In T# }\nvar V# = reflect.ValueOf(new(H#)).Elem().Field(0).Addr().Interface().($T)", "V#"},
	{"type T# int\n~func (T#) $M(s *$S) {\n$B\n}\nvar V# = reflect.Zero(reflect.TypeOf([]T#{}).Elem()).Interface().($T)", "V#"},
	{"type T# struct{ N int }\n~func (T#) $M(s *$S) {\n$B\n}\ntype Sent# struct{ V $T }\ntype Got# struct{ V $T }\n" +
		"func Decode#() $T {\nvar wire bytes.Buffer\nvar got Got#\ngob.Register(T#{})\ngob.NewEncoder(&wire).Encode(Sent#{T#{1}})\ngob.NewDecoder(&wire).Decode(&got)\nreturn got.V\n}\nvar V# = Decode#()", "V#"},
}}

var reflectedHops = extension{Reflection, []form{
	{use: "reflect.ValueOf([]$T{$V}).Index(0).Interface().($T)"},
	{use: "reflect.ValueOf(struct{ F $T }{$V}).Field(0).Interface().($T)"},
	{use: "reflect.ValueOf(func(v $T) $T { return v }).Call([]reflect.Value{reflect.ValueOf($V)})[0].Interface().($T)"},
	{"func Via#(v $T) $T { got, _ := reflect.TypeAssert[$T](reflect.ValueOf(v)); return got }", "Via#($V)"},
	{"func Via#(v $T) $T { return *(*$T)(unsafe.Pointer(&v)) }", "Via#($V)"},
	{"func Via#(v $T) $T { return unsafe.Slice(&v, 1)[0] }", "Via#($V)"},
}}

var reflectedPlaces = extension{Reflection, []form{
	{"var P# = struct{ F $T }{$I}\n~func Inject#(to, v any) { reflect.ValueOf(to).Elem().Field(0).Set(reflect.ValueOf(v)) }\nfunc init() { Inject#(&P#, $V) }", "P#.F"},
	{"type H# struct{ F $T }\nvar P# = &struct{ In *H# }{&H#{$I}}\nfunc init() { reflect.ValueOf(P#).Elem().Field(0).Elem().FieldByName(\"F\").Set(reflect.ValueOf($V)) }", "P#.In.F"},
	{"var P# = []$T{$I, $I}\nfunc init() { reflect.ValueOf(P#).Index(1).Set(reflect.ValueOf($V)) }", "P#[s.N%2]"},
	{"var P# = []$T{$I, $I}\nfunc init() { reflect.Copy(reflect.ValueOf(P#), reflect.ValueOf([]$T{$V})) }", "P#[s.N%2]"},
	{"var P# = map[int]$T{0: $I}\nfunc init() { reflect.ValueOf(P#).SetMapIndex(reflect.ValueOf(1), reflect.ValueOf($V)) }", "P#[s.N%2]"},
	{"var P# = $I\nfunc init() { c := make(chan $T, 1); reflect.ValueOf(c).Send(reflect.ValueOf($V)); P# = <-c }", "P#"},
	{"type H# struct{ F $T }\nfunc (h *H#) Set#(v $T) { h.F = v }\nvar P# = H#{$I}\nfunc init() { reflect.ValueOf(&P#).MethodByName(\"Set#\").Call([]reflect.Value{reflect.ValueOf($V)}) }", "P#.F"},
	{"type H# struct{ N int; F# $T }\nvar P# = H#{1, $I}\nfunc init() { *(*$T)(unsafe.Add(unsafe.Pointer(&P#), unsafe.Offsetof(P#.F#))) = $V }", "P#.F#"},
	{"type H# struct{ F# $T }\ntype K# struct{ G# $T }\nvar P# = H#{$I}\nfunc init() { (*K#)(unsafe.Pointer(&P#)).G# = $V }", "P#.F#"},
	{"var P# = $I\nfunc init() { reflect.NewAt(reflect.TypeFor[$T](), unsafe.Pointer(&P#)).Elem().Set(reflect.ValueOf($V)) }", "P#"},
}}

var reflectedInterferences = extension{Reflection, []form{
	{use: "reflect.ValueOf(s.ItemsAlias).Elem().SetLen(cap(s.Items))"},
	{use: "reflect.ValueOf(s.ItemsAlias).Elem().SetZero()"},
	{"~func Fill#(words *[3]int) { words[1] = words[2] }", "Fill#((*[3]int)(unsafe.Pointer(&s.Items)))"},
	{"var Fill# = func(s *$S) { (*[3]int)(unsafe.Pointer(&s.Items))[1] = cap(s.Items) }", "Fill#(s)"},
}}

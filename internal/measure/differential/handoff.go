package differential

// workerCalls send a func value to a goroutine that was started earlier, and wait until it has run.
var workerCalls = extension{Goroutines, []form{
	{"var Jobs#, Args#, Done# = make(chan func(*$S), 1), make(chan *$S, 1), make(chan bool)\n" +
		"func init() { go func() { for f := range Jobs# { f(<-Args#); Done# <- true } }() }", "Args# <- s\nJobs# <- $V\n<-Done#"},
	{"type Job# struct{ S *$S; F func(*$S) }\nvar Jobs#, Done# = make(chan Job#), make(chan bool)\n" +
		"func init() { go func() { for j := range Jobs# { j.F(j.S); Done# <- true } }() }", "Jobs# <- Job#{s, $V}\n<-Done#"},
	{"type Job# struct{ S *$S; F func(*$S) }\nvar Jobs#, Done# = make(chan Job#, 1), make(chan bool)\n" +
		"func Work#() { for { j := <-Jobs#; j.F(j.S); Done# <- true } }\nfunc init() { go Work#() }",
		"select {\ncase Jobs# <- Job#{s, $V}: <-Done#\ncase <-s.Never:\n}"},
	{"type In# struct{ F func(*$S) }\ntype Job# struct{ S *$S; In# }\ntype Pool# struct{ Jobs chan Job#; Group sync.WaitGroup }\n" +
		"~func (p *Pool#) Run(s *$S, f func(*$S)) { p.Group.Add(1); p.Jobs <- Job#{s, In#{f}}; p.Group.Wait() }\nvar P# = Pool#{Jobs: make(chan Job#)}\n" +
		"func init() { go func() { for j := range P#.Jobs { j.F(j.S); P#.Group.Done() } }() }", "P#.Run(s, $V)"},
	{"type Job#[E any] struct{ Arg E; F func(E) }\n~func Send#[E any](c chan<- E, e E) { c <- e }\nvar Jobs#, Done# = make(chan Job#[*$S]), make(chan bool)\n" +
		"func init() { go func() { for j := range Jobs# { j.F(j.Arg); Done# <- true } }() }", "Send#(Jobs#, Job#[*$S]{s, $V})\n<-Done#"},
}}

// recoveredCalls run the body on the way to a panic that the program recovers.
var recoveredCalls = []form{
	{use: "func() {\ndefer func() { recover() }()\nif s.N%2 == 0 {\n$B\npanic(\"stop\")\n}\ns.Sum++\n}()"},
	{"~func F#(s *$S) {\nif s.N%2 == 0 {\n$B\npanic(\"stop\")\n}\ns.Sum++\n}\n~func Try#(s *$S) {\ndefer func() { if recover() != nil { s.Sum++ } }()\nF#(s)\n}", "Try#(s)"},
	{"func Catch#() { recover() }\n~func Throw#() { panic(\"stop\") }\n~func F#(s *$S) {\nif s.N%2 == 0 {\n$B\nThrow#()\n}\n}", "func() { defer Catch#(); F#(s) }()"},
	{"type G# struct{ N int }\nfunc (g *G#) Catch() { if recover() != nil { g.N++ } }\nvar V# G#\n~func Try#(s *$S, f func(*$S)) { defer V#.Catch(); f(s) }",
		"Try#(s, func(s *$S) {\nif s.N%2 == 0 {\n$B\npanic(\"stop\")\n}\n})"},
	{"var Catch# = func() { recover() }\n~func F#(s *$S) {\nif s.N%2 == 0 {\n$B\npanic(\"stop\")\n}\n}", "func() { defer Catch#(); F#(s) }()"},
	{"~func F#(s *$S) {\ndefer func() { if r := recover(); r != nil && s.N < 0 { panic(r) } }()\nif s.N%2 == 0 {\n$B\npanic(\"stop\")\n}\n}", "F#(s)"},
	{"~func F#(s *$S) {\ndefer func() { if r := recover(); r != nil { panic(r) } }()\nif s.N%2 == 0 {\n$B\npanic(\"stop\")\n}\n}", "func() { defer func() { recover() }(); F#(s) }()"},
}

// thrown returns a subject that panics with a value, and recovers.
func (g *generator) thrown() string {
	return g.emit(pick(g, recoveredCalls...), "$B", "if s.N%4 == 0 { panic("+pick(g, "&Vec{s.N, 1}", "s.N + 300", "s.Text + s.Long", "s", `"stop"`)+") }")
}

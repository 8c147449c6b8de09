// Each call of probe says what is known of its argument.
package main

func probe[T any](T) {}

func arithmetic(three, n int) {
	probe(three*2 + 1)       // is: 7
	probe(uint8(three) - 4)  // is: unknown
	probe(three + n)         // is: unknown
	probe(double(three) > 5) // is: true
}

func double(n int) int { return 2 * n }

func branches(three int, flag bool) {
	x := 1
	if three > 5 {
		x = 2
		probe(x) // is: dead
	}
	probe(x) // is: 1
	if flag {
		x = 2
	}
	probe(x > 1) // is: unknown
}

func loops(three, n int) {
	x := 0
	for i := 3; i < three; i++ {
		x++
	}
	probe(x) // is: 0
	for range n {
		x++
	}
	probe(x == 0) // is: unknown
}

var (
	debug, paused bool
	scratch       = make([]byte, 2, 8)
	replaced      = make([]byte, 2, 8)
)

func variables() {
	probe(debug)    // is: false
	probe(paused)   // is: unknown
	probe(scratch)  // is: len 2 to 2, room 6
	probe(replaced) // is: unknown
}

func funcs(three int) {
	var f func(int) int
	probe(f) // is: nil
	if three == 3 {
		f = double
	}
	probe(f) // is: double
}

func descend(depth int) {
	if depth >= 0 {
		descend(depth + 1)
	}
}

func main() {
	paused, replaced = true, nil
	variables()
}

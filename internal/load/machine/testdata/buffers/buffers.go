// Package buffers has at most one string operation or make on a line. A comment gives the elements in the buffer
// of a make that has one.
package buffers

type vector struct{ x, y float32 }

var (
	text  string
	bytes []byte
	runes []rune
	ints  []int16
)

//go:noinline
func use[T any](x T) {}

//go:noinline
func flip() bool { return text == "" }

func Staying(a, b string, raw []byte, wide []rune, r rune) {
	use(a + b)
	use(a + b + a)
	use(a + b + a + b + a)
	use(a + b + a + b + a + b + a)
	use(string(raw))
	use(string(wide))
	use(string(r))
	use([]rune(a))
	written := []byte(a)
	written[0]++
	use(written)
}

func Escaping(a, b string, raw []byte, wide []rune, r rune) {
	text = a + b
	text = a + b + a + b + a + b + a
	text = string(raw)
	text = string(wide)
	text = string(r)
	runes = []rune(a)
	bytes = []byte(a)
}

func JoinedBytes(a, b string) {
	use([]byte(a + b))
}

func AfterAStackAddress(a, b string, i int) {
	var local [8]int
	local[i] = 1
	use(&local)
	local[i/2] = 2
	text = a + b
	use(&local)
}

func HugeFrame(a, b string, i int) {
	var before, after [9000]byte
	use(&before)
	use(a + b)
	text = b + a
	use(&after)
	use(make([]byte, i)) // 32
}

func Looping(words []string, raw []byte) {
	for i, w := range words {
		if i%3 == 0 {
			use(w + words[0])
		} else {
			text = string(raw[i:])
		}
	}
}

// NewerInstructions has some that only GOAMD64=v3 allows.
func NewerInstructions(a, b string, n, m uint, x, y float64) {
	use(x*y + x)
	use(a[n&^m:] + b[n<<(m&63):])
	text = a[n&(n-1):] + b
	use(make([]byte, n>>(m&31))) // 32
}

func Switching(kind, n int, a string) {
	switch kind {
	case 0:
		use(a + "0")
	case 1:
		text = a + "1"
	case 2:
		use(make([]int16, n)) // 16
	case 3:
		ints = make([]int16, n)
	case 4:
		use(4)
	case 5:
		use(5.0)
	case 6:
		use('6')
	case 7:
		use(a)
	case 8:
		flip()
	}
}

func Making(n, m int, small uint8, xs []int16) {
	use(make([]byte, n))          // 32
	use(make([]int32, n, m))      // 8
	use(make([]vector, 0, n))     // 4
	use(make([][3]int32, n+1))    // 2
	use(make([][32]byte, n))      // 1
	use(make([]int64, small))     // 4
	use(make([]int16, len(xs)))   // 16
	use(make([]int16, min(n, m))) // 16
	use(make([][33]byte, n))
	bytes = make([]byte, n)
	ints = make([]int16, n, m)
}

func generic[T any](n int) {
	use(make([]T, n)) // 8
}

func Instantiating(n int) { generic[int32](n) }

func TestOfAnotherValue(n, m uint) {
	if m > 8 {
		bytes = make([]byte, n)
	}
}

func TestOfAnEarlierValue(n uint) {
	if n > 8 {
		bytes = make([]byte, n-8)
	}
}

func TestTheOtherWayRound(n uint) {
	if n <= 8 {
		bytes = make([]byte, n)
	}
}

func TestOnOneWayIn(n uint, other bool) {
	if n > 8 || other {
		bytes = make([]byte, n)
	}
}

func TestOfTheLowBits(n uint) {
	if uint8(n) <= 8 {
		return
	}
	bytes = make([]byte, uint8(n>>8))
}

func TestOfTheHighBitsToo(n uint) {
	if n > 8 {
		bytes = make([]byte, uint8(n))
	}
}

func TestBeforeAWrite(n uint, which bool) {
	var other uint
	p := &other
	if which {
		p = &n
	}
	use(p)
	if n > 8 {
		*p = 1
		bytes = make([]byte, n)
	}
}

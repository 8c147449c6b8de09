package panics

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strconv"
)

//hot:frame
func formatted(n int) {
	if n < 0 {
		panic(fmt.Sprintf("bad %d", n))
	}
}

// Excused: the branch panics.
//
//hot:frame
func formattedAndTaken(negative int) {
	if negative < 0 {
		panic(fmt.Sprintf("bad %d", negative))
	}
}

//hot:frame
func builtInLoop(n int) {
	if n < 0 {
		text := "bad"
		for i := range -n {
			text += strconv.Itoa(i)
		}
		panic(errors.New(text))
	}
}

//go:noinline
func fail(format string, args ...any) { panic(fmt.Errorf(format, args...)) }

func failTwiceRemoved(n int) { message = strconv.Itoa(n); fail("bad %d", n) }

//hot:frame
func throughHelpers(n int) {
	if n < 0 {
		failTwiceRemoved(n)
	}
}

//hot:frame
func exits(n int) {
	if n < 0 {
		fmt.Fprintln(os.Stderr, "bad", n)
		os.Exit(1)
	}
}

//hot:frame
func logsFatally(n int) {
	if n < 0 {
		log.Fatalf("bad %d", n)
	}
}

//hot:frame
func logsAndPanics(n int) {
	if n < 0 {
		log.Panicln("bad", n)
	}
}

var logger = log.New(io.Discard, "", 0)

//hot:frame
func loggerFatal(n int) {
	if n < 0 {
		logger.Fatal("bad", n)
	}
}

//hot:frame
func switchDefault(n int) int {
	switch n {
	case 1000:
		return 1
	case 2000:
		return 2
	default:
		panic("unknown kind " + strconv.Itoa(n))
	}
}

//hot:frame
func afterSearch(n int) int {
	for i := range 2000 {
		if i == n {
			return i
		}
	}
	panic(fmt.Errorf("no %d", n))
}

func assert(ok bool, n int) {
	if !ok {
		panic(fmt.Sprint("bad ", n))
	}
}

//hot:frame
func assertion(n int) { assert(n > 0, n) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(fmt.Errorf("must: %w", err))
	}
	return v
}

var errNegative = errors.New("negative")

func check(n int) (int, error) {
	if n < 0 {
		return 0, errNegative
	}
	return n, nil
}

//hot:frame
func mustSucceed(n int) int { return must(check(n)) }

//hot:frame
func bothArmsPanic(n int) {
	if n < 0 {
		text := strconv.Itoa(n)
		if n < -10 {
			panic(text)
		}
		log.Fatal(text)
	}
}

//hot:frame
func inLiteral(n int) {
	fail := func(why string) { panic(why + strconv.Itoa(n)) }
	if n < 0 {
		fail("bad ")
	}
}

// The frame goes on after a panic that it recovers.
//
//hot:frame
func recovered(negative int) {
	defer func() { recover() }()
	if negative < 0 {
		panic(negative) // want "^box:"
	}
}

type failure struct{ code int }

//hot:frame
func boxedValue(n int) {
	if n < 0 {
		panic(&failure{n})
	}
}

//hot:frame
func sameLineAsPanic(n int) int {
	if n < 0 {
		panic(n)
	}
	return n
}

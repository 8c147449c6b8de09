package panics

import (
	"fmt"
	"os"
	"strconv"
)

//hot:frame
func builtBeforeCheck(n int) {
	text := strconv.Itoa(n) // want "^string:"
	if n < 0 {
		panic(text)
	}
}

//go:noinline
func assertf(ok bool, format string, args ...any) {
	if !ok {
		panic(fmt.Sprintf(format, args...))
	}
}

//hot:frame
func argumentOfAssertion(n int) {
	assertf(n > 0, "bad %d", n) // want "^box:"
}

//hot:frame
func mayStillReturn(negative int) {
	if negative < 0 {
		message = strconv.Itoa(negative) // want "^string:"
		if negative < -5000 {
			panic(message)
		}
	}
}

var strict bool

//go:noinline
func complain(text string) {
	if strict {
		panic(text)
	}
}

//hot:frame
func helperMayReturn(negative int) {
	if negative < 0 {
		complain(strconv.Itoa(negative)) // want "^string:"
	}
}

//go:noinline
func swallow(int) { defer func() { recover() }(); panic("swallowed") }

//hot:frame
func helperRecovers(negative int) {
	if negative < 0 {
		kept = new(int) // want "^heap:"
		swallow(negative)
	}
}

//hot:frame
func movedForPanicOnly(n int) {
	local := n // want "^heap:"
	if n < 0 {
		panic(&local)
	}
}

//hot:frame
func shadowedPanic(negative int) {
	panic := func(p *int) { kept = p }
	if negative < 0 {
		panic(new(int)) // want "^heap:"
	}
}

//hot:frame
func alwaysPanics() {
	kept = new(int) // want "^heap:"
	panic("stop")
}

//hot:frame
func endlessLoop() {
	for {
		kept = new(int) // want "^heap:"
		if turns++; turns%10 == 0 {
			panic("stop")
		}
	}
}

// Unmeasured: it ends the process.
//
//hot:frame
func loopUntilExit() {
	for {
		kept = new(int) // want "^heap:"
		if turns++; turns > 10 {
			fmt.Println("done after", turns)
			os.Exit(0)
		}
	}
}

// Unmeasured: it ends the process.
//
//hot:frame
func exitAfterLoop() {
	for turns < 10 {
		kept = new(int) // want "^heap:"
		turns++
	}
	os.Exit(0)
}

func spin() {
	for {
		kept = new(int) // want "^heap:"
		if turns++; turns%10 == 0 {
			panic("stop")
		}
	}
}

//hot:frame
func branchIntoEndlessLoop(n int) {
	if n > 0 {
		spin()
	}
}

//hot:frame
func handlerRunsOnReturn() {
	defer func() {
		kept = new(int) // want "^heap:"
		recover()
	}()
}

//hot:frame
func handlerDeferredBesidePanic(n int) {
	if n > 0 {
		defer func() {
			kept = new(int) // want "^heap:"
			recover()
		}()
		panic("stop")
	}
}

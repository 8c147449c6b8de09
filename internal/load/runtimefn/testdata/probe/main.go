// Probe runs calls into the runtime that its table calls free. For each it prints the function that makes them,
// the objects allocated by 100 runs after a first, and the names in the table that it stands for.
package main

import (
	"fmt"
	"reflect"
	"runtime"
	"runtime/debug"
)

// A probe calls the functions that it names. A name after a ~ is reached through a func value.
type probe struct {
	names string
	run   func()
}

var probes []probe

func add(more ...probe) bool {
	probes = append(probes, more...)
	return true
}

func main() {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(-1)
	var before, after runtime.MemStats
	for _, p := range probes {
		next = 0
		p.run()
		runtime.ReadMemStats(&before)
		for range 100 {
			p.run()
		}
		runtime.ReadMemStats(&after)
		fmt.Println(runtime.FuncForPC(reflect.ValueOf(p.run).Pointer()).Name(), after.Mallocs-before.Mallocs, p.names)
	}
}

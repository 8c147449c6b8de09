// Package timers does what package runtimefn measures to allocate on js/wasm.
package timers

import "time"

var later = time.AfterFunc(time.Hour, func() {})

//hot:frame
func wait(t *time.Ticker) { <-t.C }

//hot:frame
func reset() { later.Reset(time.Millisecond) }

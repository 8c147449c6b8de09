package waivers

import (
	"strconv"

	"github.com/zeroalloc/zeroalloc/testdata/src/waivers/audio"
	_ "github.com/zeroalloc/zeroalloc/testdata/src/waivers/policy"
	"github.com/zeroalloc/zeroalloc/testdata/src/waivers/vendored"
)

//hot:trust github.com/zeroalloc/zeroalloc/testdata/src/waivers/vendored.Load -- cached after the first call
//hot:trust github.com/zeroalloc/zeroalloc/testdata/src/waivers/vendored.Atlas.grow -- the atlas is sized at start
//hot:trust github.com/zeroalloc/zeroalloc/testdata/src/waivers/vendored.Each -- measured
//hot:trust github.com/zeroalloc/zeroalloc/testdata/src/waivers/vendored.Visit -- measured
//hot:trust strconv.Quote -- only for the console

var atlas vendored.Atlas

// Excused: waived.
//
//hot:frame
func trustedFunction() { vendored.Load() }

// Excused: waived.
//
//hot:frame
func trustedUnexportedMethod() { atlas.Add() }

// Excused: waived.
//
//hot:frame
func trustedLibraryFunction() { text = strconv.Quote("name") }

// Excused: waived.
//
//hot:frame
func trustedByImport() { audio.Play() }

// Excused: waived.
//
//hot:frame
func waivedInDependency() { vendored.Spill(); vendored.Warm() }

// Excused: the body is waived.
//
//hot:frame
func trustKeepsCallback() {
	vendored.Each(func() {
		kept = new(int) // want "^heap:"
	})
}

type visitor struct{}

func (visitor) Visit() {
	kept = new(int) // want "^heap:"
}

// Excused: the body is waived.
//
//hot:frame
func trustKeepsMethod() { vendored.Visit(visitor{}) }

// Package policy states a trust for its importers.
package policy

//hot:trust github.com/zeroalloc/zeroalloc/testdata/src/waivers/audio.* -- runs on its own thread

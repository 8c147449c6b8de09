package hard

import (
	"fmt"
	"io"

	"github.com/zeroalloc/zeroalloc/testdata/src/hard/bus"
)

//hot:trust fmt.Fprint -- its printers are pooled
//hot:trust github.com/zeroalloc/zeroalloc/testdata/src/hard/bus.* -- it only calls handlers

type score struct{}

func (score) String() string {
	kept = make([]byte, size) // want "^heap:"
	return ""
}

var operands = []any{score{}}

//hot:frame
func calledBackFromList() { fmt.Fprint(io.Discard, operands...) }

func init() {
	bus.On(func() {
		kept = make([]byte, size) // want "^heap:"
	})
}

//hot:frame
func calledBackLater() { bus.Fire() }

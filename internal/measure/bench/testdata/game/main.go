// Command game runs one frame on three well-known libraries.
package main

import (
	"io"

	"github.com/rs/zerolog"

	"game/crowd"
	"game/space"
	"game/trace"
)

func main() {
	const frame, seconds = 300, 1.0 / 60
	log := zerolog.New(io.Discard)
	space.Advance(space.New(3), seconds)
	crowd.New().Grow()
	trace.Structured(&log, frame, seconds)
	trace.Printed(&log, frame)
}

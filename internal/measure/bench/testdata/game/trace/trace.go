// Package trace logs each frame with zerolog.
package trace

import "github.com/rs/zerolog"

// Structured is clean.
//
//hot:frame steady
func Structured(log *zerolog.Logger, frame int, seconds float64) {
	log.Debug().Int("frame", frame).Float64("seconds", seconds).Str("scene", "pit").Msg("tick")
}

// Printed boxes its argument, and reaches package fmt.
//
//hot:frame steady
func Printed(log *zerolog.Logger, frame int) { log.Debug().Msgf("tick %d", frame) }

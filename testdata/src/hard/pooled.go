package hard

import (
	"fmt"
	"math"
	"regexp"
	"strings"
)

var (
	label   []byte
	level   uint8 = 7
	isAlive bool
)

// Excused: amortized.
//
//hot:frame steady
func plainValuesFormatted() {
	label = fmt.Appendf(label[:0], "%-40s %3d%% %t %+040.20b", motto, level, isAlive, math.MinInt32)
	label = fmt.Appendf(label, "%40.20f %.20e %g % X", float32(-math.MaxFloat32), -math.MaxFloat64, 5e-324, motto)
	label = fmt.Appendln(label, motto, level, 1e300)
}

//hot:frame steady
func hugeFloatFormatted() {
	label = fmt.Appendf(label[:0], "%f", 1e300) // want "^string:"
}

//hot:frame steady
func wideNumberFormatted() {
	label = fmt.Appendf(label[:0], "%100d", level) // want "^string:"
}

//hot:frame steady
func longTextQuoted() {
	label = fmt.Appendf(label[:0], "%q", motto+motto) // want "^string:"
}

//hot:frame steady
func formattedIntoNothing() {
	shown = fmt.Appendf(nil, "%d", level) // want "^growth:"
}

var (
	anchored = regexp.MustCompile(`^a t(ext)`)
	floating = regexp.MustCompile(`(b[a-z]+r|heap) on`)
	essay    = strings.Repeat("x ", 20000) + motto // too long to backtrack in
)

// Excused: amortized.
//
//hot:frame steady
func matched() bool {
	return anchored.MatchString(motto) && floating.MatchString(motto) && floating.MatchString(essay)
}

//hot:frame steady
func matchLocated() []int {
	return floating.FindStringIndex(motto) // want "^growth:"
}

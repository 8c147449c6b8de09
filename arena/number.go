package arena

import (
	"fmt"
	"math"
	"math/bits"
)

// maxDecimals keeps 10^decimals within a uint64.
const maxDecimals = 19

var powersOfTen = [maxDecimals + 1]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// FormatInt returns v, of any integer type, in decimal as a string in a.
// See [String] for its lifetime.
//
//hot:frame
func FormatInt[I integer](a *Arena, v I) string {
	magnitude := uint64(v)
	if v < 0 {
		magnitude = -magnitude
	}
	var text [len("-18446744073709551615")]byte
	i := len(text)
	for ok := true; ok; ok = magnitude > 0 {
		i--
		text[i] = '0' + byte(magnitude%10)
		magnitude /= 10
	}
	if v < 0 {
		i--
		text[i] = '-'
	}
	return String(a, text[i:])
}

// FormatFloat returns v with a fixed number of decimals as a string in a: the
// same text as strconv.FormatFloat(float64(v), 'f', decimals, 64).
// See [String] for its lifetime. It panics unless 0 <= decimals <= 19.
//
//hot:frame
func FormatFloat[F ~float32 | ~float64](a *Arena, v F, decimals int) string {
	return formatFloat(a, float64(v), decimals)
}

func formatFloat(a *Arena, v float64, decimals int) string {
	switch {
	case decimals < 0 || decimals > maxDecimals:
		panic(fmt.Sprintf("arena: FormatFloat with %d decimals: need 0 to %d", decimals, maxDecimals))
	case math.IsNaN(v):
		return Concat(a, "NaN")
	case math.IsInf(v, 1):
		return Concat(a, "+Inf")
	case math.IsInf(v, -1):
		return Concat(a, "-Inf")
	}
	var scaled natural
	scaled.setScaled(v, decimals)

	const maxWholeDigits = 309
	var text [len("-.") + maxWholeDigits + maxDecimals]byte
	i := len(text)
	for digits := 0; digits <= decimals || scaled.length > 0; digits++ {
		if digits == decimals && decimals > 0 {
			i--
			text[i] = '.'
		}
		i--
		text[i] = '0' + scaled.popDigit()
	}
	if math.Signbit(v) {
		i--
		text[i] = '-'
	}
	return String(a, text[i:])
}

// A natural is wide enough for the largest float64 times 10^maxDecimals.
type natural struct {
	words  [18]uint64 // least significant first
	length int        // without leading zeros
}

// setScaled sets a zero n to |v| × 10^decimals, rounded half to even.
func (n *natural) setScaled(v float64, decimals int) {
	hi, lo, shift := scaleAndRound(v, decimals)
	word, bit := shift/64, uint(shift%64)
	n.words[word] = lo << bit
	n.words[word+1] = hi<<bit | lo>>(64-bit)
	n.words[word+2] = hi >> (64 - bit)
	n.length = word + 3
	n.trim()
}

// scaleAndRound returns a finite |v| × 10^decimals, rounded half to even, as a
// 128-bit number to be shifted left.
func scaleAndRound(v float64, decimals int) (hi, lo uint64, shift int) {
	const fractionBits, bias = 52, 1023
	encoded := math.Float64bits(v)
	mantissa, exponent := encoded&(1<<fractionBits-1), int(encoded<<1>>(fractionBits+1))
	if exponent > 0 {
		mantissa |= 1 << fractionBits
	}
	shift = max(exponent, 1) - bias - fractionBits
	hi, lo = bits.Mul64(mantissa, powersOfTen[decimals])
	if shift < 0 {
		hi, lo = shiftRightRounded(hi, lo, uint(-shift))
	}
	return hi, lo, max(shift, 0)
}

// shiftRightRounded divides a 128-bit number by 2^shift, half to even.
func shiftRightRounded(hi, lo uint64, shift uint) (uint64, uint64) {
	// Drop all but the bit worth one half, noting whether anything was lost.
	inexact := false
	for shift > 1 {
		step := min(shift-1, 63)
		inexact = inexact || lo<<(64-step) != 0
		hi, lo = hi>>step, lo>>step|hi<<(64-step)
		shift -= step
	}
	half := lo&1 != 0
	hi, lo = hi>>1, lo>>1|hi<<63
	if half && (inexact || lo&1 != 0) {
		var carry uint64
		lo, carry = bits.Add64(lo, 1, 0)
		hi += carry
	}
	return hi, lo
}

// popDigit divides n by ten and returns the remainder.
func (n *natural) popDigit() byte {
	var remainder uint64
	if n.length == 1 {
		n.words[0], remainder = n.words[0]/10, n.words[0]%10
	} else {
		for i := n.length - 1; i >= 0; i-- {
			n.words[i], remainder = bits.Div64(remainder, n.words[i], 10)
		}
	}
	n.trim()
	return byte(remainder)
}

func (n *natural) trim() {
	for n.length > 0 && n.words[n.length-1] == 0 {
		n.length--
	}
}

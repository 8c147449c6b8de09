package arena

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"unsafe"
)

// fastRoom holds the longest number that printCommon prints, at any width that
// it accepts.
const fastRoom = 100

// printCommon prints text, and the directives that most formats are made of,
// for as long as the output has plenty of room. It keeps its state in registers
// and writes each byte once, which makes it twice as fast as the general code.
func (p *printer) printCommon(s *formatScanner, args []any) {
	if p.length > len(p.out) {
		return
	}
	format, room := s.format[s.at:], p.out[p.length:]
	for len(format) > 0 && len(room) >= fastRoom {
		read, written := 0, 0
		if format[0] != '%' {
			read = copyText(room, format)
			written = read
		} else if uint(s.next) < uint(len(args)) {
			read, written = putDirective(room, format, args[s.next])
			s.next += oneIf(read > 0)
		}
		if read == 0 {
			break
		}
		format, room = format[read:], room[written:]
	}
	s.at, p.length = len(s.format)-len(format), len(p.out)-len(room)
}

// copyText copies some of format, stopping at a %, and returns how much.
// It may overwrite more of room than that.
func copyText(room []byte, format string) (n int) {
	const ones = 0x0101010101010101
	text := unsafe.Slice(unsafe.StringData(format), min(len(format), len(room)))
	for ; n+8 <= len(text); n += 8 {
		word := binary.LittleEndian.Uint64(text[n : n+8])
		binary.LittleEndian.PutUint64(room[n:n+8], word)
		// A % becomes a zero byte, the first that a subtraction borrows from.
		word ^= '%' * ones
		if found := (word - ones) &^ word & (0x80 * ones); found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	for ; n < len(text) && text[n] != '%'; n++ {
		room[n] = text[n]
	}
	return n
}

// putDirective prints arg by the directive that format starts with. It reads
// nothing unless that is %s, %v, %d or %.Nf, the last two with any width up to
// 99 and the flag 0.
func putDirective(room []byte, format string, arg any) (read, written int) {
	i, width, decimals := 1, 0, -1
	for ; i < len(format) && i < len("%099") && format[i]-'0' <= 9; i++ {
		width = 10*width + int(format[i]-'0')
	}
	if i+2 < len(format) && format[i] == '.' && format[i+1]-'0' <= 9 {
		decimals = int(format[i+1] - '0')
		i += 2
	}
	if i >= len(format) || width >= fastRoom {
		return 0, 0
	}
	verb, zeros := format[i], format[1] == '0'

	var integer uint64
	var signed, ok bool
	switch v := arg.(type) {
	case string:
		if i == 1 && (verb == 's' || verb == 'v') && len(v) <= len(room) {
			return 2, copy(room, v)
		}
	case float64:
		return putFloat(room, v, 64, verb, i, width, decimals, zeros)
	case float32:
		return putFloat(room, float64(v), 32, verb, i, width, decimals, zeros)
	case int:
		integer, signed, ok = uint64(v), true, true
	default:
		integer, signed, ok = integerIn(arg)
	}
	if !ok || verb != 'd' && verb != 'v' || decimals >= 0 {
		return 0, 0
	}
	negative := signed && int64(integer) < 0
	if negative {
		integer = -integer
	}
	return i + 1, putDecimal(room, integer, negative, width, 0, zeros)
}

func putFloat(room []byte, v float64, size int, verb byte, verbAt, width, decimals int, zeros bool) (read, written int) {
	if verbAt == 1 && (verb == 'v' || verb == 'g') && cap(room) >= fastRoom {
		return 2, len(strconv.AppendFloat(room[:0], v, 'g', -1, size))
	}
	if verb == 'f' && decimals >= 0 {
		// An infinity or a NaN has too large a shift.
		if hi, digits, shift := scaleAndRound(v, decimals); hi == 0 && shift == 0 {
			return verbAt + 1, putDecimal(room, digits, math.Signbit(v), width, decimals, zeros)
		}
	}
	return 0, 0
}

// putDecimal prints v / 10^decimals, and returns its length.
func putDecimal(room []byte, v uint64, negative bool, width, decimals int, zeros bool) int {
	digits := bits.Len64(v) * 1233 >> 12 // 1233/4096 is log10(2), so this is at most one short
	digits = max(digits+oneIf(v >= powersOfTen[digits]), decimals+1)
	sign, point := oneIf(negative), oneIf(decimals > 0)
	if zeros {
		digits = max(digits, width-sign-point)
	}
	field := room[:max(width, sign+digits+point)]
	i := len(field) - 1
	for range decimals {
		field[i], v = '0'+byte(v%10), v/10
		i--
	}
	field[i] = '.'
	i -= point
	for range digits - decimals {
		field[i], v = '0'+byte(v%10), v/10
		i--
	}
	if negative {
		field[i] = '-'
		i--
	}
	for ; i >= 0; i-- {
		field[i] = ' '
	}
	return len(field)
}

package arena

import (
	"math"
	"strconv"
	"unicode/utf8"
)

func (p *printer) printInteger(v uint64, signed bool, verb rune) bool {
	if verb == 'v' {
		verb = 'd'
		if p.goSyntax && !signed {
			verb = 'x'
		}
	}
	magnitude, negative := v, signed && int64(v) < 0
	if negative {
		magnitude = -v
	}
	var buffer [64]byte
	var digits, prefix string
	switch verb {
	case 'd':
		digits = decimalDigits(&buffer, magnitude)
	case 'b':
		digits, prefix = binaryDigits(&buffer, magnitude, 1, lowerDigits), "0b"
	case 'o', 'O':
		digits, prefix = binaryDigits(&buffer, magnitude, 3, lowerDigits), "0"
	case 'x':
		digits, prefix = binaryDigits(&buffer, magnitude, 4, lowerDigits), "0x"
	case 'X':
		digits, prefix = binaryDigits(&buffer, magnitude, 4, upperDigits), "0X"
	case 'c':
		p.printPadded(runeText(&buffer, v))
		return true
	case 'q':
		p.printQuoted(runeText(&buffer, v), '\'')
		return true
	case 'U':
		p.printCodePoint(v, binaryDigits(&buffer, v, 4, upperDigits))
		return true
	default:
		return false
	}

	sign, zeros := p.sign(negative), 0
	switch {
	case p.hasPrecision && p.precision == 0 && v == 0:
		p.repeat(' ', p.width)
		return true
	case p.hasPrecision:
		zeros = max(p.precision-len(digits), 0)
	case p.zero && !p.minus:
		zeros = max(p.width-len(sign)-len(digits), 0)
	}
	if !p.sharp && !p.goSyntax || prefix == "0" && (zeros > 0 || v == 0) {
		prefix = ""
	}
	if verb == 'O' {
		prefix = "0o0"[:2+len(prefix)]
	}
	length := len(sign) + len(prefix) + zeros + len(digits)
	p.padBefore(length, false)
	p.write(sign)
	p.write(prefix)
	p.repeat('0', zeros)
	p.write(digits)
	p.padAfter(length)
	return true
}

func (p *printer) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case p.plus:
		return "+"
	case p.space:
		return " "
	}
	return ""
}

func decimalDigits(buffer *[64]byte, v uint64) string {
	i := len(buffer)
	for more := true; more; more = v > 0 {
		i--
		buffer[i] = '0' + byte(v%10)
		v /= 10
	}
	return asString(buffer[i:])
}

// binaryDigits is for the bases in which a digit is a whole number of bits.
func binaryDigits(buffer *[64]byte, v uint64, bits uint, digits string) string {
	i := len(buffer)
	for more := true; more; more = v > 0 {
		i--
		buffer[i] = digits[v&(1<<bits-1)]
		v >>= bits
	}
	return asString(buffer[i:])
}

func runeText(buffer *[64]byte, v uint64) string {
	return asString(buffer[:utf8.EncodeRune(buffer[:], rune(min(v, utf8.MaxRune+1)))])
}

func (p *printer) printCodePoint(v uint64, digits string) {
	zeros := max(max(p.precision, 4)-len(digits), 0)
	shown := p.sharp && v <= utf8.MaxRune && strconv.IsPrint(rune(v))
	runes := len("U+") + zeros + len(digits) + oneIf(shown)*len(" 'x'")
	p.padBefore(runes, false)
	p.write("U+")
	p.repeat('0', zeros)
	p.write(digits)
	if shown {
		p.write(" '")
		p.writeRune(rune(v))
		p.writeByte('\'')
	}
	p.padAfter(runes)
}

func (p *printer) printComplex(v complex128, bits int, verb rune) bool {
	if format, _ := floatFormat(verb); format == 0 {
		return false
	}
	p.writeByte('(')
	p.printFloat(real(v), bits, verb)
	plus := p.plus
	p.plus = true
	p.printFloat(imag(v), bits, verb)
	p.plus = plus
	p.write("i)")
	return true
}

// floatFormat returns strconv's format and the default precision for a verb,
// or zeros if the verb is not for floats.
func floatFormat(verb rune) (format byte, precision int) {
	switch verb {
	case 'v':
		return 'g', -1
	case 'b', 'g', 'G', 'x', 'X':
		return byte(verb), -1
	case 'e', 'E', 'f':
		return byte(verb), 6
	case 'F':
		return 'f', 6
	}
	return 0, 0
}

const (
	// Beyond this precision, every digit of every float64 is 0.
	exactPrecision = 1074
	// No format adds more to its precision than 'f' does to the shortest digits.
	floatOverhead = 328
)

func (p *printer) printFloat(v float64, bits int, verb rune) bool {
	format, precision := floatFormat(verb)
	if p.hasPrecision {
		precision = p.precision
	}
	switch {
	case format == 0:
		return false
	case math.IsNaN(v):
		p.printNumber(p.sign(false), "NaN", false)
	case math.IsInf(v, 1) && (p.plus || !p.space):
		p.printNumber("+", "Inf", false)
	case math.IsInf(v, 0):
		p.printNumber(p.sign(v < 0), "Inf", false)
	case precision <= 24 && (format != 'f' || math.Abs(v) < 1e24):
		var buffer [64]byte
		p.printFinite(buffer[:0], v, bits, format, precision)
	default:
		var buffer [exactPrecision + floatOverhead]byte
		p.printFinite(buffer[:0], v, bits, format, precision)
	}
	return true
}

func (p *printer) printFinite(buffer []byte, v float64, bits int, format byte, precision int) {
	//hot:allow growth -- printFloat chose a buffer that holds the longest result
	text := asString(strconv.AppendFloat(buffer, math.Abs(v), format, min(precision, exactPrecision), bits))
	sign := p.sign(math.Signbit(v))
	if !p.sharp && precision <= exactPrecision || format == 'b' {
		p.printNumber(sign, text, p.zero)
		return
	}

	mantissa, exponent := splitExponent(text, format)
	zeros, point := 0, ""
	if format != 'g' && format != 'G' {
		zeros = max(precision-exactPrecision, 0)
	}
	if p.sharp {
		significant, hasPoint := countSignificant(mantissa)
		if !hasPoint {
			point = "."
		}
		if format == 'g' || format == 'G' || format == 'x' {
			if precision < 0 {
				precision = 6
			}
			zeros = max(zeros, precision-significant)
		}
	}
	length := len(sign) + len(text) + len(point) + zeros
	p.beginNumber(sign, length, p.zero)
	p.write(mantissa)
	p.write(point)
	p.repeat('0', zeros)
	p.write(exponent)
	p.padAfter(length)
}

func splitExponent(text string, format byte) (mantissa, exponent string) {
	letter := byte('e')
	if format == 'x' || format == 'X' {
		letter = 'p'
	}
	for i := range len(text) {
		if text[i]|('a'-'A') == letter {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// countSignificant counts as fmt does, for which the x of 0x is a digit.
func countSignificant(mantissa string) (digits int, hasPoint bool) {
	for i := range len(mantissa) {
		if mantissa[i] == '.' {
			hasPoint = true
		} else if digits > 0 || mantissa[i] != '0' {
			digits++
		}
	}
	return digits + oneIf(mantissa == "0"), hasPoint
}

func (p *printer) printNumber(sign, text string, zeros bool) {
	length := len(sign) + len(text)
	p.beginNumber(sign, length, zeros)
	p.write(text)
	p.padAfter(length)
}

// beginNumber writes the sign, with spaces before it or zeros after it.
func (p *printer) beginNumber(sign string, length int, zeros bool) {
	if zeros {
		p.write(sign)
		p.padBefore(length, true)
	} else {
		p.padBefore(length, false)
		p.write(sign)
	}
}

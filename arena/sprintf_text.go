package arena

import (
	"strconv"
	"unicode/utf8"
)

const (
	lowerDigits = "0123456789abcdef"
	upperDigits = "0123456789ABCDEF"
)

func (p *printer) printText(s string, verb rune) bool {
	switch {
	case verb == 'q', verb == 'v' && p.goSyntax:
		p.printQuoted(p.truncated(s), '"')
	case verb == 's', verb == 'v':
		p.printPadded(p.truncated(s))
	case verb == 'x':
		p.printHex(s, "0x", lowerDigits)
	case verb == 'X':
		p.printHex(s, "0X", upperDigits)
	default:
		return false
	}
	return true
}

// truncated cuts s to as many runes as the precision allows.
func (p *printer) truncated(s string) string {
	if p.hasPrecision {
		runes := 0
		for i := range s {
			if runes == p.precision {
				return s[:i]
			}
			runes++
		}
	}
	return s
}

func (p *printer) printPadded(s string) {
	if p.width == 0 {
		p.write(s)
		return
	}
	runes := utf8.RuneCountInString(s)
	p.padBefore(runes, p.zero)
	p.write(s)
	p.padAfter(runes)
}

func (p *printer) printHex(s, prefix, digits string) {
	if p.hasPrecision {
		s = s[:min(len(s), p.precision)]
	}
	if !p.sharp {
		prefix = ""
	}
	length := 0
	if s != "" {
		length = len(prefix) + 2*len(s) + oneIf(p.space)*(len(s)-1)*(1+len(prefix))
	}
	p.padBefore(length, p.zero)
	for i := range len(s) {
		if i > 0 && p.space {
			p.writeByte(' ')
		}
		if i == 0 || p.space {
			p.write(prefix)
		}
		p.writeByte(digits[s[i]>>4])
		p.writeByte(digits[s[i]&15])
	}
	p.padAfter(length)
}

// printQuoted prints s as a Go string literal, or with ' as a rune literal.
func (p *printer) printQuoted(s string, quote byte) {
	if quote == '"' && p.sharp && strconv.CanBackquote(s) {
		quote = '`'
	}
	runes := 0
	if p.width > 0 {
		counter := printer{spec: p.spec}
		runes = counter.writeQuoted(s, quote)
	}
	p.padBefore(runes, p.zero)
	p.writeQuoted(s, quote)
	p.padAfter(runes)
}

// writeQuoted returns how many runes it wrote.
func (p *printer) writeQuoted(s string, quote byte) int {
	start, continuationBytes := p.length, 0
	p.writeByte(quote)
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case quote != '`' && (r == rune(quote) || r == '\\'):
			p.writeByte('\\')
			p.writeByte(s[0])
		case r == utf8.RuneError && size == 1:
			p.writeEscape('x', rune(s[0]), 2)
		case quote == '`' || strconv.IsPrint(r) && (size == 1 || !p.plus):
			p.write(s[:size])
			continuationBytes += size - 1
		case '\a' <= r && r <= '\r':
			p.writeEscape("abtnvfr"[r-'\a'], 0, 0)
		case size == 1:
			p.writeEscape('x', r, 2)
		case r <= 0xFFFF:
			p.writeEscape('u', r, 4)
		default:
			p.writeEscape('U', r, 8)
		}
		s = s[size:]
	}
	p.writeByte(quote)
	return p.length - start - continuationBytes
}

func (p *printer) writeEscape(letter byte, code rune, digits int) {
	p.writeByte('\\')
	p.writeByte(letter)
	for i := digits - 1; i >= 0; i-- {
		p.writeByte(lowerDigits[code>>(4*i)&15])
	}
}

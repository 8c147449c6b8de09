package arena

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Sprintf is [fmt.Sprintf] in a, for booleans, numbers, strings, byte slices
// and types defined on them. It takes every verb and flag, and exactly the bytes
// of its result. See [String] for its lifetime.
//
// It calls no String, Error or Format method, since that would move every
// argument to the heap: a [time.Duration] prints as its integer. Except under
// %T, a value of any other type prints as %!v(TYPE=UNSUPPORTED).
//
//hot:frame
func Sprintf(a *Arena, format string, args ...any) string {
	if false {
		_ = fmt.Sprintf(format, args...) // makes go vet check the callers' formats
	}
	// The text is written where it will be taken from. If that was too small,
	// or a guard supplies the memory, this has only measured it.
	p := printer{out: a.freeBytes()}
	p.printf(format, args)
	text := takeText(a, p.length)
	if len(text) > len(p.out) {
		p = printer{out: text}
		p.printf(format, args)
	}
	return asString(text)
}

// A printer writes as much as fits in out, and counts all of it.
type printer struct {
	out    []byte
	length int
	spec
}

// A spec is what stands between a % and its verb.
type spec struct {
	width, precision                int
	hasPrecision                    bool
	plus, minus, sharp, space, zero bool
	goSyntax                        bool // %#v, in place of sharp
}

// maxWidth is where fmt stops believing a width, a precision or an index.
const maxWidth = 1e6

// A formatScanner reads a format, and keeps track of whose turn it is among the
// arguments.
type formatScanner struct {
	format     string
	at         int
	next       int  // argument
	afterIndex bool // the last thing read was [n]
	badIndex   bool // in this directive
	reordered  bool // in any directive
}

func (p *printer) printf(format string, args []any) {
	s := formatScanner{format: format}
	for p.printCommon(&s, args); s.at < len(format); p.printCommon(&s, args) {
		text, _, found := strings.Cut(format[s.at:], "%")
		p.write(text)
		if !found {
			break
		}
		s.at += len(text) + 1
		s.badIndex = false
		p.readFlags(&s)
		p.readSizes(&s, args)
		if s.at == len(format) {
			p.write("%!(NOVERB)")
			break
		}
		verb, size := utf8.DecodeRuneInString(format[s.at:])
		s.at += size
		switch {
		case verb == '%':
			p.writeByte('%')
		case s.badIndex:
			p.complain(verb, "(BADINDEX)")
		case s.next >= len(args):
			p.complain(verb, "(MISSING)")
		default:
			if verb == 'v' || verb == 'w' {
				p.goSyntax, p.sharp, p.plus = p.sharp, false, false
			}
			p.printArg(args[s.next], verb)
			s.next++
		}
	}
	if !s.reordered && s.next < len(args) {
		p.printExtra(args[s.next:])
	}
}

func (p *printer) readFlags(s *formatScanner) {
	p.spec = spec{}
	for ; s.at < len(s.format); s.at++ {
		switch s.format[s.at] {
		case '+':
			p.plus = true
		case '-':
			p.minus = true
		case '#':
			p.sharp = true
		case ' ':
			p.space = true
		case '0':
			p.zero = true
		default:
			return
		}
	}
}

// readSizes reads the width and the precision, and the indexes around them.
func (p *printer) readSizes(s *formatScanner, args []any) {
	var ok bool
	s.readIndex(len(args))
	if s.skip('*') {
		if p.width, ok = s.takeSize(args); !ok {
			p.write("%!(BADWIDTH)")
		} else if p.width < 0 {
			p.width, p.minus = -p.width, true
		}
	} else if p.width, ok = s.readNumber(); ok && s.afterIndex {
		s.badIndex = true
	}
	if s.at+1 < len(s.format) && s.skip('.') {
		s.badIndex = s.badIndex || s.afterIndex
		s.readIndex(len(args))
		if !s.skip('*') {
			p.precision, _ = s.readNumber()
			p.hasPrecision = true
		} else if n, ok := s.takeSize(args); ok && n >= 0 {
			p.precision, p.hasPrecision = n, true
		} else {
			p.write("%!(BADPREC)")
		}
	}
	if !s.afterIndex {
		s.readIndex(len(args))
	}
}

func (s *formatScanner) skip(c byte) bool {
	if s.at < len(s.format) && s.format[s.at] == c {
		s.at++
		return true
	}
	return false
}

// readNumber gives up on the rest of the format if the number is absurd.
func (s *formatScanner) readNumber() (n int, ok bool) {
	for ; s.at < len(s.format) && s.format[s.at]-'0' <= 9; s.at++ {
		if n > maxWidth {
			s.at = len(s.format)
			return 0, false
		}
		n, ok = n*10+int(s.format[s.at]-'0'), true
	}
	return n, ok
}

// readIndex reads [n], if that is next, and makes n the next of count arguments.
func (s *formatScanner) readIndex(count int) {
	s.afterIndex = false
	if s.skip('[') {
		s.readIndexNumber(count)
	}
}

func (s *formatScanner) readIndexNumber(count int) {
	s.reordered = true
	end := s.at
	for end < len(s.format) && s.format[end] != ']' {
		end++
	}
	if end == len(s.format) || len(s.format)-s.at < len("1]") {
		s.badIndex = true
		return
	}
	n, ok := s.readNumber()
	s.afterIndex = ok && s.at == end
	s.at = end + 1
	if s.afterIndex && 1 <= n && n <= count {
		s.next = n - 1
	} else {
		s.badIndex = true
	}
}

// takeSize uses up the argument that a * stands for.
func (s *formatScanner) takeSize(args []any) (n int, ok bool) {
	s.afterIndex = false
	if s.next >= len(args) {
		return 0, false
	}
	v, signed, ok := integerIn(args[s.next])
	s.next++
	if ok && (v <= maxWidth || signed && -v <= maxWidth) {
		return int(int64(v)), true
	}
	return 0, false
}

func (p *printer) printExtra(args []any) {
	p.spec = spec{}
	p.write("%!(EXTRA ")
	for i, arg := range args {
		if i > 0 {
			p.write(", ")
		}
		p.printTyped(arg)
	}
	p.writeByte(')')
}

func (p *printer) complain(verb rune, problem string) {
	p.write("%!")
	p.writeRune(verb)
	p.write(problem)
}

func (p *printer) write(s string) {
	if s != "" && p.length < len(p.out) {
		copy(p.out[p.length:], s)
	}
	p.length = addLengths(p.length, len(s))
}

func (p *printer) writeByte(c byte) {
	if uint(p.length) < uint(len(p.out)) {
		p.out[p.length] = c
	}
	p.length++
}

func (p *printer) writeRune(r rune) {
	var encoded [utf8.UTFMax]byte
	p.write(asString(encoded[:utf8.EncodeRune(encoded[:], r)]))
}

func (p *printer) repeat(c byte, n int) {
	for range n {
		p.writeByte(c)
	}
}

// padBefore and padAfter go around a field of so many runes.
func (p *printer) padBefore(runes int, zeros bool) {
	switch {
	case p.minus:
	case zeros:
		p.repeat('0', p.width-runes)
	default:
		p.repeat(' ', p.width-runes)
	}
}

func (p *printer) padAfter(runes int) {
	if p.minus {
		p.repeat(' ', p.width-runes)
	}
}

package arena

import (
	"reflect"
	"unsafe"
)

func (p *printer) printArg(arg any, verb rune) {
	switch {
	case arg == nil && (verb == 'v' || verb == 'T'):
		p.printPadded("<nil>")
	case verb == 'T':
		p.printText(typeName(arg), 's')
	case !p.printValue(arg, verb):
		p.complain(verb, "(")
		p.printTyped(arg)
		p.writeByte(')')
	}
}

// printTyped prints TYPE=VALUE, for a complaint.
func (p *printer) printTyped(arg any) {
	if arg == nil {
		p.write("<nil>")
		return
	}
	p.write(typeName(arg))
	p.writeByte('=')
	if !p.printValue(arg, 'v') {
		p.write("UNSUPPORTED")
	}
}

// printValue prints nothing and returns false if verb does not suit arg.
func (p *printer) printValue(arg any, verb rune) bool {
	if arg == nil {
		return false
	}
	t, v := reflect.TypeOf(arg), dataOf(arg)
	switch t.Kind() {
	case reflect.Bool:
		return p.printBool(*(*bool)(v), verb)
	case reflect.Float32:
		return p.printFloat(float64(*(*float32)(v)), 32, verb)
	case reflect.Float64:
		return p.printFloat(*(*float64)(v), 64, verb)
	case reflect.Complex64:
		return p.printComplex(complex128(*(*complex64)(v)), 32, verb)
	case reflect.Complex128:
		return p.printComplex(*(*complex128)(v), 64, verb)
	case reflect.String:
		return p.printText(*(*string)(v), verb)
	case reflect.Slice:
		return t.Elem().Kind() == reflect.Uint8 && p.printBytes(arg, verb)
	}
	n, signed, ok := integerIn(arg)
	return ok && p.printInteger(n, signed, verb)
}

// integerIn returns arg, with its sign extended, if it is of an integer type.
func integerIn(arg any) (n uint64, signed, ok bool) {
	if arg == nil {
		return 0, false, false
	}
	t, v := reflect.TypeOf(arg), dataOf(arg)
	kind := t.Kind()
	if kind < reflect.Int || kind > reflect.Uintptr {
		return 0, false, false
	}
	size := rtypeOf(t).size
	switch size {
	case 1:
		n = uint64(*(*uint8)(v))
	case 2:
		n = uint64(*(*uint16)(v))
	case 4:
		n = uint64(*(*uint32)(v))
	default:
		n = *(*uint64)(v)
	}
	if kind >= reflect.Uint {
		return n, false, true
	}
	unused := 64 - 8*size
	return uint64(int64(n<<unused) >> unused), true, true
}

func (p *printer) printBool(v bool, verb rune) bool {
	switch {
	case verb != 't' && verb != 'v':
		return false
	case v:
		p.printPadded("true")
	default:
		p.printPadded("false")
	}
	return true
}

func (p *printer) printBytes(arg any, verb rune) bool {
	b := *(*[]byte)(dataOf(arg))
	_, plain := arg.([]byte)
	if verb == 'w' && !plain {
		return false
	}
	switch verb {
	case 's', 'q', 'x', 'X':
		return p.printText(asString(b), verb)
	case 'p':
		p.sharp = !p.sharp
		return p.printInteger(uint64(uintptr(dataOf(unsafe.SliceData(b)))), false, 'x')
	}
	opening, separator, closing := "[", " ", "]"
	if p.goSyntax {
		if plain && verb == 'v' {
			p.write("[]byte")
		} else {
			p.write(typeName(arg))
		}
		if b == nil {
			p.write("(nil)")
			return true
		}
		opening, separator, closing = "{", ", ", "}"
	}
	p.write(opening)
	for i, c := range b {
		if i > 0 {
			p.write(separator)
		}
		if !p.printInteger(uint64(c), false, verb) {
			p.complain(verb, "(")
			p.write(reflect.TypeOf(arg).Elem().String())
			p.writeByte('=')
			p.printInteger(uint64(c), false, 'v')
			p.writeByte(')')
		}
	}
	p.write(closing)
	return true
}

func typeName(arg any) string {
	return reflect.TypeOf(arg).String()
}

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
	switch v := reflect.ValueOf(arg); v.Kind() {
	case reflect.Bool:
		return p.printBool(v.Bool(), verb)
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return p.printInteger(uint64(v.Int()), true, verb)
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		return p.printInteger(v.Uint(), false, verb)
	case reflect.Float32:
		return p.printFloat(v.Float(), 32, verb)
	case reflect.Float64:
		return p.printFloat(v.Float(), 64, verb)
	case reflect.Complex64:
		return p.printComplex(v.Complex(), 32, verb)
	case reflect.Complex128:
		return p.printComplex(v.Complex(), 64, verb)
	case reflect.String:
		return p.printText(valueIn[string](arg), verb)
	case reflect.Slice:
		return reflect.TypeOf(arg).Elem().Kind() == reflect.Uint8 && p.printBytes(arg, verb)
	}
	return false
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
	b := valueIn[[]byte](arg)
	switch verb {
	case 's', 'q', 'x', 'X':
		return p.printText(asString(b), verb)
	case 'p':
		p.sharp = !p.sharp
		return p.printInteger(uint64(uintptr(unsafe.Pointer(unsafe.SliceData(b)))), false, 'x')
	case 'w':
		return false
	}
	opening, separator, closing := "[", " ", "]"
	if p.goSyntax {
		if _, plain := arg.([]byte); plain {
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

// valueIn returns the value of arg, whose type is laid out as the string or
// slice T. The methods of reflect.Value that do this can allocate.
func valueIn[T string | []byte](arg any) T {
	type eface struct {
		typ   unsafe.Pointer
		value *T
	}
	return *(*eface)(unsafe.Pointer(&arg)).value
}

package funcvalues

import (
	"slices"
	"unsafe"
)

// Each hook here is set by a roundabout way, and would pass for nil if the trace lost it unawares. Each
// has a type of its own, so that the guess for one finds no other.

func bothOf(p *func(*[1]int)) (_, _ *func(*[1]int)) { return p, p }

var hookForSecondResult func(*[1]int)

func init() {
	_, p := bothOf(&hookForSecondResult)
	*p = func(*[1]int) {
		kept = new(int) // want "^heap:"
	}
}

//hot:frame
func setBySecondResult() {
	if f := hookForSecondResult; f != nil {
		f(nil)
	}
}

func boxed[E any](e E) any { return e }

var hookForGenericBox func(*[2]int)

func init() {
	*boxed(&hookForGenericBox).(*func(*[2]int)) = func(*[2]int) {
		kept = new(int) // want "^heap:"
	}
}

//hot:frame
func setByGenericBox() {
	if f := hookForGenericBox; f != nil {
		f(nil)
	}
}

var hookForCallback func(*[3]int)

func init() {
	f := func(*[3]int) {
		kept = new(int) // want "^heap:"
	}
	_ = slices.IndexFunc([]*func(*[3]int){&hookForCallback}, func(p *func(*[3]int)) bool { *p = f; return true })
}

//hot:frame
func setByCallback() {
	if f := hookForCallback; f != nil {
		f(nil)
	}
}

var hookForUnsafeSlice func(*[4]int)

func init() {
	unsafe.Slice(&hookForUnsafeSlice, 1)[0] = func(*[4]int) {
		kept = new(int) // want "^heap:"
	}
}

//hot:frame
func setByUnsafeSlice() {
	if f := hookForUnsafeSlice; f != nil {
		f(nil)
	}
}

var hookForUnsafeOuter [1]struct {
	inner struct{ nested func(*[5]int) }
}

func init() {
	*(*func(*[5]int))(unsafe.Pointer(&hookForUnsafeOuter)) = func(*[5]int) {
		kept = new(int) // want "^heap:"
	}
}

//hot:frame
func setByUnsafeOuter() {
	if f := hookForUnsafeOuter[0].inner.nested; f != nil {
		f(nil) // want "^unknown: .* cannot be traced"
	}
}

type hooks struct{ made func(*[6]int) }

func hooksOf[S ~struct{ made func(*[6]int) }](f func(*[6]int)) S { return S{f} }

var hookForGenericLiteral hooks

func init() {
	hookForGenericLiteral = hooksOf[hooks](func(*[6]int) {
		kept = new(int) // want "^heap:"
	})
}

//hot:frame
func setByGenericLiteral() {
	if f := hookForGenericLiteral.made; f != nil {
		f(nil)
	}
}

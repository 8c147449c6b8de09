package proof

import (
	"go/types"

	"honnef.co/go/tools/go/ir"
)

// CallFits reports whether call is of a strconv.Append function whose
// destination has room for the longest output that these arguments can give.
// Such a call allocates nothing at all.
func (p *Prover) CallFits(call *ir.Call) bool {
	output := outputBound(&call.Call)
	return output != nil && recall(p, question{name: "CallFits", at: call}, func() bool { return p.callFits(call, output) })
}

func (p *Prover) callFits(call *ir.Call, output output) bool {
	e := p.start(call)
	if e == nil {
		return false
	}
	longest, ok := output(arguments{e, e.root, call})
	return ok && e.fits(longest, e.term(e.root, call.Call.Args[0]), call)
}

// arguments gives access to the operands of one call.
type arguments struct {
	*engine
	frame *frame
	call  *ir.Call
}

func (a arguments) at(i int) *term  { return a.term(a.frame, a.call.Call.Args[i]) }
func (a arguments) span(i int) span { return a.spanOf(a.at(i).value(), a.factsBefore(a.frame, a.call)) }

// An output bounds the bytes that a call appends to its first argument.
type output func(arguments) (longest linear, ok bool)

// outputBound returns nil unless the callee is in this table. The functions in
// it format in arrays on the stack, so they allocate only by appending, but
// how much they append follows from arithmetic that is not linear.
func outputBound(call *ir.CallCommon) output {
	pkg, name := calleeName(call)
	if pkg != "strconv" {
		return nil
	}
	switch name {
	case "AppendInt", "AppendUint":
		return longestInteger
	case "AppendFloat":
		return longestFloat
	case "AppendBool":
		return func(arguments) (linear, bool) { return number(int64(len("false"))), true }
	case "AppendQuoteRune", "AppendQuoteRuneToASCII", "AppendQuoteRuneToGraphic":
		return func(arguments) (linear, bool) { return number(int64(len(`'\U0010ffff'`))), true }
	case "AppendQuote", "AppendQuoteToASCII", "AppendQuoteToGraphic":
		// No escape is longer for its input than \xff, and there are two quotes.
		return func(a arguments) (linear, bool) { return a.at(1).len().times(4).plus(2), true }
	}
	return nil
}

// formatted returns the term of the result of a call in the table.
func (e *engine) formatted(f *frame, call *ir.Call, output output) *term {
	return e.result(f, call, func(t *term) {
		base := e.term(f, call.Call.Args[0])
		t.extends(base)
		t.derive = func(func([]linear)) []linear {
			if longest, ok := output(arguments{e, f, call}); ok {
				return []linear{atMost(t.len(), base.len().add(longest))}
			}
			return nil
		}
	})
}

// longestInteger counts the digits of each extreme in the smallest base. A
// base below 2 panics.
func longestInteger(a arguments) (linear, bool) {
	s, base := a.span(1), min(max(a.span(2).min.saturated(), 2), 36)
	limits := a.valueSpan(a.call.Call.Args[1].Type())
	n := digits(lesser(s.max, limits.max), base)
	if low := greater(s.min, limits.min); low.negative() {
		n = max(n, 1+digits(low.neg(), base))
	}
	return number(n), true
}

// A floatFormat describes the decimal forms of one size of float.
type floatFormat struct {
	shortest int64 // significant digits that identify any value
	exponent int64 // digits in an exponent
	whole    int64 // digits before the point in the largest value
	fraction int64 // digits after the point in the shortest form of a tiny one
}

func longestFloat(a arguments) (linear, bool) {
	verb, precision := a.span(2), a.span(3).interval()
	if verb.min != verb.max || precision.Max > maxFactor {
		return linear{}, false
	}
	format := floatFormat{shortest: 17, exponent: 3, whole: 309, fraction: 325}
	if size := a.span(4); size == (span{wideOf(32), wideOf(32)}) {
		format = floatFormat{shortest: 9, exponent: 2, whole: 39, fraction: 47}
	}
	// A value that was a float32 or an integer is no larger than one.
	if convert, ok := a.call.Call.Args[1].(*ir.Convert); ok {
		if from, ok := core(convert.X.Type()).(*types.Basic); ok && from.Kind() == types.Float32 {
			format.whole = min(format.whole, 39)
		} else if isInteger(convert.X.Type()) {
			format.whole = 1 + digits(a.valueSpan(convert.X.Type()).max, 10)
		}
	}
	longest, ok := format.longest(verb.min.saturated(), precision.Max)
	if precision.Min < 0 {
		shortest, _ := format.longest(verb.min.saturated(), -1)
		longest = max(longest, shortest)
	}
	return number(longest), ok
}

// longest bounds the text of a value. A negative precision asks for the
// shortest form. NaN and the infinities take at most four bytes.
func (f floatFormat) longest(verb, precision int64) (int64, bool) {
	// A sign, the digits, a point, an e, the exponent's sign and its digits.
	// The longest %g without an exponent, -0.000ddd, is no longer.
	scientific := func(significant int64) int64 { return significant + 4 + f.exponent }
	switch verb {
	case 'e', 'E':
		if precision < 0 {
			return scientific(f.shortest), true
		}
		return scientific(1 + precision), true
	case 'g', 'G':
		if precision < 0 {
			return scientific(f.shortest), true
		}
		return scientific(max(1, precision)), true
	case 'f':
		if precision < 0 {
			return max(1+f.whole, 3+f.fraction), true
		}
		return 2 + f.whole + precision, true
	}
	return 0, false
}

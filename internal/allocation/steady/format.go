package steady

import (
	"go/constant"
	"go/types"
	"strconv"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// Package fmt makes a number in an array of 68 bytes, and allocates for one that may be longer.
const (
	maxWidth     = 40
	maxPrecision = 20
)

// formatClaims is for fmt.Append and its kin. Given only plain values, they take a printer from a pool, and
// grow its buffer and the caller's. A search cannot show that, since the format chooses their way.
func (f *Func) formatClaims(call *ir.Call) []Claim {
	args := call.Call.Args
	operands, ok := plainOperands(args[len(args)-1])
	if !ok {
		return nil
	}
	if len(args) == 3 {
		format, ok := args[1].(*ir.Const)
		if !ok || !isPlainFormat(constant.StringVal(format.Value), operands) {
			return nil
		}
	}
	if k := f.keepingOfResult(call, args[0]); k != nil {
		return []Claim{{KeptGrowth, k.assumes}}
	}
	return nil
}

// plainOperands returns the types of variadic arguments, if they are written out, and none has methods or parts.
func plainOperands(list ir.Value) (operands []*types.Basic, ok bool) {
	if array, ok := uncut(list).(*ir.Alloc); !ok || array.Comment() != "varargs" {
		return nil, source.IsZero(list)
	}
	for _, v := range source.Elements(list) {
		boxed, ok := v.(*ir.MakeInterface)
		if !ok {
			return nil, false
		}
		basic, ok := types.Unalias(boxed.X.Type()).(*types.Basic)
		if !ok || plainVerbs(basic) == "" {
			return nil, false
		}
		operands = append(operands, basic)
	}
	return operands, true
}

// plainVerbs returns those that write any value of a type without allocating. Quoting may take more than the
// array, and so may %f of a float64.
func plainVerbs(t *types.Basic) string {
	switch {
	case t.Info()&types.IsBoolean != 0:
		return "vt"
	case t.Info()&types.IsInteger != 0:
		return "vdxXobc"
	case t.Info()&types.IsString != 0:
		return "vsxX"
	case t.Kind() == types.Float32:
		return "vgGeEf"
	case t.Kind() == types.Float64:
		return "vgGeE"
	}
	return ""
}

// isPlainFormat reports whether a format has one plain verb for each operand, in order.
func isPlainFormat(format string, operands []*types.Basic) bool {
	for {
		_, verb, ok := strings.Cut(format, "%")
		if !ok {
			return len(operands) == 0
		}
		if format, ok = strings.CutPrefix(verb, "%"); ok {
			continue
		}
		verb = afterNumber(strings.TrimLeft(verb, "+-0 "), maxWidth)
		if precision, ok := strings.CutPrefix(verb, "."); ok {
			verb = afterNumber(precision, maxPrecision)
		}
		if verb == "" || len(operands) == 0 || !strings.Contains(plainVerbs(operands[0]), verb[:1]) {
			return false
		}
		format, operands = verb[1:], operands[1:]
	}
}

// afterNumber returns what follows the digits that s may start with, or "" if they exceed a limit.
func afterNumber(s string, limit int) string {
	rest := strings.TrimLeft(s, "0123456789")
	n, err := strconv.Atoi("0" + s[:len(s)-len(rest)])
	return when(err == nil && n <= limit, rest)
}

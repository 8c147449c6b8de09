package steady

import (
	"fmt"
	"go/types"
	"math"
	"regexp"
	"strings"
	"testing"
)

// settles reports whether some call allocates nothing. The race detector empties pools at random.
func settles(call func()) bool {
	for range 20 {
		if testing.AllocsPerRun(1, call) == 0 {
			return true
		}
	}
	return false
}

func TestPlainFormatsSettle(t *testing.T) {
	extremes := map[types.BasicKind][]any{
		types.Bool:    {false},
		types.Int64:   {int64(math.MinInt64), int64(0x10FFFF)},
		types.Uint64:  {uint64(math.MaxUint64)},
		types.String:  {"", strings.Repeat("é\xff", 100)},
		types.Float32: {float32(-math.MaxFloat32), float32(-math.SmallestNonzeroFloat32)},
		types.Float64: {-math.MaxFloat64, -math.SmallestNonzeroFloat64, -1.2345678901234567e-4, 1e20, math.NaN()},
	}
	var buf []byte
	for kind, values := range extremes {
		for _, verb := range plainVerbs(types.Typ[kind]) {
			for _, flags := range []string{"", "+0", "- "} {
				for _, size := range []string{"", fmt.Sprint(maxWidth), fmt.Sprint(maxWidth, ".", maxPrecision)} {
					format := "%" + flags + size + string(verb)
					if !isPlainFormat(format, []*types.Basic{types.Typ[kind]}) {
						t.Errorf("%q of a %v is not plain", format, types.Typ[kind])
					}
					for _, v := range values {
						if !settles(func() { buf = fmt.Appendf(buf[:0], format, v) }) {
							t.Errorf("%q of %v always allocates", format, v)
						}
					}
				}
			}
		}
	}
}

func TestOtherFormatsAreNotPlain(t *testing.T) {
	for _, format := range []string{"", "%", "%%d", "%d%d", "%s", "%#v", "%*d", "%[1]d", "%41d", "%.21d", "%99999999999999999999d", "%é"} {
		if isPlainFormat(format, []*types.Basic{types.Typ[types.Int]}) {
			t.Errorf("%q of an int is plain", format)
		}
	}
}

func TestMatchingSettles(t *testing.T) {
	for _, pattern := range []string{`^x (x)`, `(b[a-z]+r|heap) on`, `(\w+ ){1,300}end`} {
		re := regexp.MustCompile(pattern)
		for _, text := range []string{"x x buffer on end", strings.Repeat("x ", 4000) + "buffer on end"} {
			data := []byte(text)
			if !settles(func() { re.MatchString(text); re.Match(data) }) {
				t.Errorf("matching %s against %d bytes always allocates", pattern, len(text))
			}
		}
	}
}

package arena_test

import (
	"fmt"
	"math"
	"strconv"
	"testing"

	"github.com/zeroalloc/zeroalloc/arena"
	"pgregory.net/rapid"
)

func TestFormatIntMatchesFmt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := arena.NewArena(256)
		v, width := rapid.Int64().Draw(t, "v"), rapid.IntRange(0, 25).Draw(t, "width")
		got := arena.Concat(a,
			arena.PadLeft(a, arena.FormatInt(a, v), width, '0'), " ",
			arena.PadLeft(a, arena.FormatInt(a, int8(v)), width, ' '), " ",
			arena.FormatInt(a, uint64(v)))
		if want := fmt.Sprintf("%0*d %*d %d", width, v, width, int8(v), uint64(v)); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
	if got := arena.FormatInt(arena.NewArena(20), int64(math.MinInt64)); got != "-9223372036854775808" {
		t.Errorf("MinInt64 = %q", got)
	}
}

func TestFormatFloatMatchesStrconv(t *testing.T) {
	check := func(t rapid.TB, v float64) {
		a := arena.NewArena(20 * 330)
		for decimals := range 20 {
			if got, want := arena.FormatFloat(a, v, decimals), strconv.FormatFloat(v, 'f', decimals, 64); got != want {
				t.Fatalf("%b with %d decimals = %q, want %q", v, decimals, got, want)
			}
		}
	}
	for _, v := range []float64{0, 0.5, 1.5, 2.5, 0.125, 9.995, 999.9999, 1 << 53, 1 << 64, 1e23,
		math.MaxFloat64, math.SmallestNonzeroFloat64, math.Inf(1), math.NaN()} {
		check(t, v)
		check(t, -v)
	}
	rapid.Check(t, func(t *rapid.T) {
		check(t, math.Float64frombits(rapid.Uint64().Draw(t, "bits")))
		// Few bits over a small power of two: exact ties at some precision.
		check(t, math.Ldexp(float64(rapid.Int64().Draw(t, "mantissa")), rapid.IntRange(-130, 70).Draw(t, "exponent")))
		check(t, rapid.Float64Range(-1000, 1000).Draw(t, "everyday"))
	})
	for _, decimals := range []int{-1, 20} {
		wantPanic(t, func() { arena.FormatFloat(arena.NewArena(64), 1.0, decimals) }, "need 0 to 19")
	}
}

func TestPadLeftCountsRunes(t *testing.T) {
	a := arena.NewArena(64)
	for _, c := range []struct {
		s     string
		width int
		fill  rune
		want  string
	}{
		{"né", 4, '·', "··né"},
		{"long", 2, ' ', "long"},
		{"x", math.MinInt, ' ', "x"},
		{"", 2, '0', "00"},
		{"+5", 3, '0', "+05"},
		{"x", 2, -1, "\uFFFDx"},
	} {
		if got := arena.PadLeft(a, c.s, c.width, c.fill); got != c.want {
			t.Errorf("PadLeft(%q, %d, %q) = %q, want %q", c.s, c.width, c.fill, got, c.want)
		}
	}
}

func TestStringCopies(t *testing.T) {
	b := []byte("abc")
	s := arena.String(arena.NewArena(3), b)
	b[0] = 'x'
	if s != "abc" {
		t.Errorf("s = %q", s)
	}
}

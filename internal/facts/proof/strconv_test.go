package proof

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strconv"
	"testing"

	"honnef.co/go/tools/go/ir"
)

// TestFloatsFitTheirBounds formats extreme and random floats into a buffer of
// just the length that the table allows, and counts allocations.
func TestFloatsFitTheirBounds(t *testing.T) {
	type format struct {
		verb            byte
		precision, size int
	}
	var formats []format
	text := "import \"strconv\"\n"
	for _, verb := range []byte("eEfgG") {
		for _, precision := range []int{-1, 0, 1, 2, 6, 17, 40, 900} {
			for _, size := range []int{32, 64} {
				text += fmt.Sprintf("func f%d(x float64) { strconv.AppendFloat(nil, x, %q, %d, %d) }\n", len(formats), verb, precision, size)
				formats = append(formats, format{verb, precision, size})
			}
		}
	}
	values := []float64{0, math.NaN(), math.Inf(-1), -math.MaxFloat64, -math.MaxFloat32, -math.SmallestNonzeroFloat64,
		-math.SmallestNonzeroFloat32, -2.2250738585072014e-308, -1.1754944e-38, -0.00012345678901234567, -9.999e99, -999999.9}
	r := rand.New(rand.NewPCG(5, 6))
	for range 40 {
		values = append(values, math.Float64frombits(r.Uint64()), float64(math.Float32frombits(r.Uint32())),
			-math.Float64frombits(r.Uint64N(1<<54)), -float64(math.Float32frombits(r.Uint32N(1<<25))), -r.Float64()/1000)
	}

	prog, pkg := loadSource(t, text)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for i, f := range formats {
		fn := pkg.Func(fmt.Sprint("f", i))
		call := instructions[*ir.Call](fn)[0]
		e := New(fn, prog.context()).start(call)
		longest, ok := longestFloat(arguments{e, e.root, call})
		if !ok {
			t.Fatalf("%+v has no bound", f)
		}
		buf := make([]byte, 0, longest.constant.saturated())
		fewest := uint64(math.MaxUint64)
		for try := 0; try < 3 && fewest > 0; try++ {
			n, _ := mallocs(func() {
				for _, x := range values {
					strconv.AppendFloat(buf, x, f.verb, f.precision, f.size)
				}
			})
			fewest = min(fewest, n)
		}
		if fewest > 0 {
			t.Errorf("%+v: %d allocations with room for %d bytes", f, fewest, cap(buf))
		}
	}
}

func TestDigits(t *testing.T) {
	for base := 2; base <= 36; base++ {
		for _, x := range []uint64{0, 1, uint64(base) - 1, uint64(base), 999, 1000, 1 << 63, math.MaxUint64} {
			if got, want := digits(wide{lo: x}, int64(base)), len(strconv.FormatUint(x, base)); got != int64(want) {
				t.Errorf("digits(%d, %d) = %d, want %d", x, base, got, want)
			}
		}
	}
}

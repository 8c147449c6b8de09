package arena_test

import (
	"fmt"
	"math"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/zeroalloc/zeroalloc/arena"
	"github.com/zeroalloc/zeroalloc/arena/arenatest"
	"pgregory.net/rapid"
)

type (
	definedBool   bool
	definedInt    int16
	definedFloat  float32
	definedString string
	definedByte   byte
	definedBytes  []byte
)

// operands makes a value of every supported type.
func operands(n int64, f float64, s string) []any {
	bytes := []byte(s)
	if n == 0 && s == "" {
		bytes = nil
	}
	return []any{
		nil, n%2 == 0, definedBool(n%2 != 0),
		int(n), int8(n), int16(n), int32(n), n, definedInt(n),
		uint(n), uint8(n), uint16(n), uint32(n), uint64(n), uintptr(n),
		f, float32(f), definedFloat(f), complex(f, float64(n)), complex(float32(n), float32(f)),
		s, definedString(s), bytes, definedBytes(bytes), []definedByte(s),
	}
}

func checkSprintf(t interface{ Fatalf(string, ...any) }, a *arena.Arena, format string, args []any) {
	m, before := a.Mark(), a.Stats().Used
	got, want := strings.Clone(arena.Sprintf(a, format, args...)), fmt.Sprintf(format, args...)
	if got != want {
		t.Fatalf("Sprintf(%q, %#v)\n got %q\nwant %q", format, args, got, want)
	}
	if used := a.Stats().Used - before; used != len(want) {
		t.Fatalf("Sprintf(%q, %#v) took %d B for %d", format, args, used, len(want))
	}
	if !arena.Guarded { // where each release may cost a collection
		a.Rewind(m)
	}
}

const verbs = "vTtbcdoOqxXUeEfFgGspw%!é"

func TestSprintfOnEveryVerbFlagAndType(t *testing.T) {
	skipIfGuarded(t)
	values := append(operands(0, 0, ""), operands(-0x1F600, -1234.5678, "a\"é\n\xff")...)
	values = append(values, 'é', '\'', "`", "tab\t", math.NaN(), math.Inf(1), math.Inf(-1), 1e21, 100000.0)
	a := arena.NewArena(1 << 10)
	for set := range 1 << 5 {
		directive := "%"
		for i, flag := range "+-# 0" {
			if set>>i&1 != 0 {
				directive += string(flag)
			}
		}
		for _, size := range []string{"", "12", ".0", "12.3"} {
			for _, verb := range verbs {
				for _, v := range values {
					checkSprintf(t, a, directive+size+string(verb), []any{v})
				}
			}
		}
	}
}

func TestSprintfAgainstFmt(t *testing.T) {
	directive := rapid.StringMatching(`%[-+# 0]{0,3}(\[[0-4]\])?([0-9]{1,2}|\*)?(\.(\[[0-4]\])?([0-9]{0,2}|\*))?(\[[0-4x]?\]?)?[` + verbs + `]?`)
	pieces := rapid.SliceOfN(rapid.OneOf(directive, directive, rapid.StringN(0, 3, -1)), 0, 4)
	operand := rapid.Custom(func(t *rapid.T) any {
		n := rapid.OneOf(rapid.Int64Range(-20, 20), rapid.Int64()).Draw(t, "n")
		return rapid.SampledFrom(operands(n, rapid.Float64().Draw(t, "f"), rapid.String().Draw(t, "s"))).Draw(t, "operand")
	})
	rapid.Check(t, func(t *rapid.T) {
		// With little room, and with none, other code does the work.
		a := arena.NewArena(rapid.SampledFrom([]int{0, 110, 1 << 10}).Draw(t, "room"), arena.WithSpill())
		for range 20 {
			checkSprintf(t, a, strings.Join(pieces.Draw(t, "format"), ""), rapid.SliceOfN(operand, 0, 4).Draw(t, "args"))
		}
	})
}

func TestSprintfOfCommonDirectives(t *testing.T) {
	skipIfGuarded(t)
	values := []any{math.MinInt, uint64(math.MaxUint64), math.Copysign(0, -1), 0.5, -0.004, 2.5, 9.995, float32(0.1),
		math.NaN(), math.Inf(1), math.Inf(-1), 1e15, 0x1p63, 5e-324, "", strings.Repeat("long ", 30)}
	for power := uint64(1); power <= 1e18; power *= 10 {
		values = append(values, power-1, 10*power, -int64(power), float64(power)/1e5, 0.5-float64(power))
	}
	for _, room := range []int{0, 100, 120, 1 << 10} {
		a := arena.NewArena(room, arena.WithSpill())
		for _, size := range strings.Fields("% %0 %1 %07 %7 %099 %99 %100 %0007 %.0 %.1 %.9 %.10 %08.2 %99.9") {
			for _, verb := range "dfgsv" {
				for i, v := range values {
					checkSprintf(t, a, "a $&\x05\xa5 text of any length"[:i%25]+size+string(verb)+", and more", []any{v})
				}
			}
		}
	}
}

func FuzzSprintf(f *testing.F) {
	for _, format := range []string{
		"", "%", "%.", "%d%%", "%[2]*[1]d", "%-*.*f", "%[", "%[]", "%[1", "%[99999999999]d", "%99999999999d tail",
		"%#v %#x %# X", "%+q %#q %#U", "%08.3e", "HP %03d/%5.1f %s", "%#g", "%.1100f", "%#.1100g", "%.1100x", "%\xff",
	} {
		for i := range uint8(25) {
			f.Add(format, int64(-7), 0.1, "é\x00", i, i+7, uint8(215))
		}
	}
	f.Fuzz(func(t *testing.T, format string, n int64, x float64, s string, first, second, third uint8) {
		if len(format) > 40 || len(s) > 40 {
			t.Skip("with a width of millions for each byte, the result could fill the memory")
		}
		all, a := operands(n, x, s), arena.NewArena(int(third), arena.WithSpill())
		var args []any
		for _, choice := range []uint8{first, second, third} {
			args = append(args, all[int(choice)%len(all)])
			checkSprintf(t, a, format, args)
		}
	})
}

// The linter takes it on trust that strconv finds room in Sprintf's buffers.
func TestSprintfOfTheLongestFloatsAllocatesNothing(t *testing.T) {
	skipIfGuarded(t)
	a := arena.NewArena(4 << 10)
	each := func(use func(format string, precision int, v float64)) {
		for _, format := range []string{"%.*b", "%.*e", "%.*f", "%.*g", "%.*x", "%[2]b", "%[2]e", "%[2]f", "%[2]g", "%[2]x"} {
			for _, precision := range []int{0, 24, 25, 1074, 1075, 3000} {
				for _, v := range [...]float64{math.MaxFloat64, math.Nextafter(1e24, 0), 1e24, 0x1p-1022 - 0x1p-1074, 0x1p-1074, 1.0 / 3e3} {
					use(format, precision, -v)
				}
			}
		}
	}
	each(func(format string, precision int, v float64) { checkSprintf(t, a, format, []any{precision, v}) })
	arenatest.NoAllocs(t, 1, func() {
		each(func(format string, precision int, v float64) {
			arena.Sprintf(a, format, precision, v)
			a.Reset()
		})
	})
}

func TestSprintfCallsNoMethodAndNamesWhatItCannotPrint(t *testing.T) {
	got := arena.Sprintf(arena.NewArena(200), "%v %v %v %T", time.Microsecond, particle{}, []int{1}, &node{})
	if want := "1000 %!v(arena_test.particle=UNSUPPORTED) %!v([]int=UNSUPPORTED) *arena_test.node"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSprintfPanicsWhenFull(t *testing.T) {
	a, made := arena.NewArena(4), here()
	wantPanic(t, func() { arena.Sprintf(a, "%5d", 1) }, "full", made)
}

func TestVetChecksSprintfFormats(t *testing.T) {
	if !canStartProcesses || arena.Guarded {
		t.Skip("runs go vet, which the guards do not affect")
	}
	out, _ := exec.Command("go", "vet", "./testdata/badformat").CombinedOutput()
	wantText(t, string(out), "arena.Sprintf format %d has arg name of wrong type string")
}

package proof

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMinimizeAgainstBruteForce(t *testing.T) {
	const atoms, reach, trials = 3, 4, 3000
	r := rand.New(rand.NewPCG(1, 2))
	random := func() linear {
		l := number(r.Int64N(13) - 4)
		for a := range atom(atoms) {
			l = l.add(unknown(a).times(r.Int64N(7) - 3))
		}
		return l
	}
	exact := 0
	for range trials {
		var facts []linear
		for a := range atom(atoms) {
			facts = append(facts, within(unknown(a), span{wideOf(-reach), wideOf(reach)})...)
		}
		for range r.IntN(5) {
			facts = append(facts, random())
		}
		if r.IntN(3) == 0 {
			facts = append(facts, equal(random(), random())...)
		}
		goal, want := random(), infinity()
		const side = 2*reach + 1
		for n := range int64(side * side * side) {
			point := [atoms]int64{n%side - reach, n/side%side - reach, n/side/side - reach}
			at := func(a atom) span { return span{wideOf(point[a]), wideOf(point[a])} }
			if !slices.ContainsFunc(facts, func(f linear) bool { return f.lowest(at).negative() }) {
				want = lesser(want, goal.lowest(at))
			}
		}
		fuel := proofBudget.fuel
		got := new(eliminator).minimize(goal, facts, &fuel)
		if want.less(got) {
			t.Fatalf("minimize(%v, %v) = %v, above the true minimum %v", goal, facts, got, want)
		}
		if got == want {
			exact++
		}
	}
	if exact < trials*2/3 {
		t.Errorf("%d of %d bounds are exact, want two thirds", exact, trials)
	}
}

func TestMinimizeWithoutFuelKnowsNothing(t *testing.T) {
	fuel := 0
	if got := new(eliminator).minimize(unknown(0), []linear{unknown(0)}, &fuel); got != infinity().neg() {
		t.Errorf("got %v, want no bound", got)
	}
}

func TestWideAgainstBig(t *testing.T) {
	toBig := func(w wide) *big.Int {
		n := big.NewInt(w.hi)
		return n.Add(n.Lsh(n, 64), new(big.Int).SetUint64(w.lo))
	}
	r := rand.New(rand.NewPCG(3, 4))
	random := func() wide {
		return wide{r.Int64N(5) - 2, []uint64{0, 1, 1 << 63, math.MaxUint64, r.Uint64()}[r.IntN(5)]}
	}
	for range 5000 {
		a, b, n := random(), random(), 1+r.Int64N(maxCoef)
		x, y := toBig(a), toBig(b)
		for _, c := range []struct {
			op   string
			got  wide
			want *big.Int
		}{
			{"add", a.add(b), new(big.Int).Add(x, y)},
			{"neg", a.neg(), new(big.Int).Neg(x)},
			{"times", a.times(-n), new(big.Int).Mul(x, big.NewInt(-n))},
			{"over", a.over(n), new(big.Int).Div(x, big.NewInt(n))},
		} {
			if toBig(c.got).Cmp(c.want) != 0 {
				t.Fatalf("%s with %v, %v, %d: got %v, want %v", c.op, x, y, n, toBig(c.got), c.want)
			}
		}
		if a.less(b) != (x.Cmp(y) < 0) {
			t.Fatalf("less(%v, %v) = %t", x, y, a.less(b))
		}
	}
}

package differential

import (
	"slices"
	"strings"
)

// Size returns the number of words in p.
func (p Program) Size() int { return len(strings.Fields(strings.Join(p.Sources[:], " "))) }

// Smaller returns variants of p that are shorter: with fewer constructs, or a plainer choice somewhere. They get
// the IDs from first on.
func (p Program) Smaller(first uint64) (variants []Program) {
	seen := map[[tierCount]string]bool{}
	try := func(layers [][]int) {
		r := recipe{p.recipe.allowed, p.Steady, layers}
		if v := build(p.ID, r, nil); v.Size() < p.Size() && !seen[v.Sources] {
			seen[v.Sources] = true
			variants = append(variants, build(first+uint64(len(variants)), r, nil))
		}
	}
	all := p.recipe.layers
	for i, layer := range all {
		with := func(choices []int) [][]int { return slices.Concat(all[:i], [][]int{choices}, all[i+1:]) }
		if i > 0 {
			try(slices.Concat(all[:i], all[i+1:]))
			try(slices.Concat([][]int{nil}, all[i:i+1]))
			try(all[:i])
		}
		for at, choice := range layer {
			try(with(layer[:at]))
			if choice == 0 {
				continue
			}
			// A plainer choice is followed by fewer others.
			for _, plainer := range slices.Compact([]int{0, choice - 1}) {
				for end := at + 1; end <= min(at+4, len(layer)) && (plainer == 0 || choice < 3); end++ {
					try(with(slices.Concat(layer[:at], []int{plainer}, layer[end:])))
				}
			}
		}
	}
	return variants
}

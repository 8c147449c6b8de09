package arena

import (
	"hash/maphash"
)

// A hasher hashes the keys of one Map.
type hasher struct {
	seed maphash.Seed
}

func newHasher[K comparable]() hasher {
	return hasher{seed: maphash.MakeSeed()}
}

// hashOf returns an odd number.
func hashOf[K comparable](h *hasher, key *K) uint32 {
	return uint32(maphash.Comparable(h.seed, *key)) | 1
}

package stdlib

import (
	"crypto/sha256"
	"hash/adler32"
	"hash/crc32"
	"hash/fnv"
	"hash/maphash"
	"math"
	"math/bits"
	"math/cmplx"
	oldrand "math/rand"
	"math/rand/v2"
)

var (
	random    = rand.New(rand.NewPCG(1, 2))
	oldRandom = oldrand.New(oldrand.NewSource(1))
	seed      = maphash.MakeSeed()
	hasher    maphash.Hash
	digest    = sha256.New()
)

//hot:frame
func mathematics(n int) float64 {
	x := float64(bits.Len(uint(n)))
	return math.Gamma(x) + math.Atan2(x, 1) + math.Exp(math.Log(x)) + real(cmplx.Sqrt(complex(x, 1)))
}

//hot:frame
func randomNumbers() float64 { return random.NormFloat64() + float64(rand.N(6)+oldRandom.Intn(6)) }

//hot:frame
func shuffled(ints []int) {
	random.Shuffle(len(ints), func(i, j int) { ints[i], ints[j] = ints[j], ints[i] })
}

//hot:frame
func permutation(n int) []int {
	return random.Perm(n) // want "^heap:"
}

//hot:frame
func localHash(raw []byte) uint64 { h := fnv.New64a(); h.Write(raw); return h.Sum64() }

//hot:frame
func mapHash(text string) uint64 {
	hasher.Reset()
	hasher.WriteString(text)
	return hasher.Sum64() ^ maphash.String(seed, text)
}

//hot:frame
func checksums(raw []byte) uint32 { return adler32.Checksum(raw) + uint32(sha256.Sum256(raw)[0]) }

//hot:frame
func digestIntoBuffer(raw, dst []byte) {
	digest.Reset()
	digest.Write(raw)
	digest.Sum(dst[:0:sha256.Size])
}

//hot:frame
func digestIntoNil() []byte {
	return digest.Sum(nil) // want "^growth:"
}

// Unmeasured on arm64: only a processor without the CRC32 instructions needs the table.
//
//hot:frame
func checksumTable(raw []byte) uint32 {
	return crc32.ChecksumIEEE(raw) // want `^heap: .*\[once\]`
}

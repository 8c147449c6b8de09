package arena

import "math/bits"

// Each doubling is split into 32 buckets, so a percentile is at most 1/32 high.
const (
	peakStepBits = 5
	peakBuckets  = (bits.UintSize - peakStepBits) << peakStepBits
)

// peaks is a histogram, in fixed memory, of the most that each frame used.
type peaks struct {
	open   uintptr // peak of the frame under way
	max    uintptr // of the finished frames
	frames uint64
	counts [peakBuckets]uint64
}

func (p *peaks) observe(used uintptr) {
	p.open = max(p.open, used)
}

func (p *peaks) endFrame() {
	p.counts[bucketOf(p.open)]++
	p.frames++
	p.max = max(p.max, p.open)
	p.open = 0
}

// highest includes the frame under way, which now uses inUse.
func (p *peaks) highest(inUse uintptr) uintptr {
	return max(p.max, p.open, inUse)
}

// percentile returns a capacity that is enough for at least perMille
// thousandths of the finished frames, and exactly how many needed more.
func (p *peaks) percentile(perMille uint64) (capacity uintptr, framesOver uint64) {
	allowed := p.frames * (1000 - perMille) / 1000
	bucket := bucketOf(p.max)
	for bucket > 0 && framesOver+p.counts[bucket] <= allowed {
		framesOver += p.counts[bucket]
		bucket--
	}
	return min(bucketTop(bucket), p.max), framesOver
}

func (p *peaks) add(other *peaks, inUse uintptr) {
	p.open = max(p.open, other.open, inUse)
	p.max = max(p.max, other.max)
	p.frames += other.frames
	for i := range p.counts {
		p.counts[i] += other.counts[i]
	}
}

// Buckets are closed at the top, so that round sizes are reported exactly.
func bucketOf(v uintptr) int {
	if v == 0 {
		return 0
	}
	v--
	shift := max(bits.Len(uint(v))-peakStepBits-1, 0)
	return min(shift<<peakStepBits+int(v>>shift)+1, peakBuckets-1)
}

func bucketTop(bucket int) uintptr {
	if bucket == peakBuckets-1 {
		return maxBytes
	}
	shift := max(bucket>>peakStepBits-1, 0)
	return uintptr(bucket-shift<<peakStepBits) << shift
}

package growth

import (
	"encoding/binary"
	"strconv"
	"unicode/utf8"
)

//hot:frame
func arrayFilledByLoop() int {
	var buf [8]int
	s := buf[:0]
	for i := range 8 {
		s = append(s, i)
	}
	return sum(s)
}

//hot:frame
func arrayOverfilledByLoop() int {
	var buf [8]int
	s := buf[:0]
	for i := 0; i <= 8; i++ {
		s = append(s, i) // want "^growth:"
	}
	return sum(s)
}

//hot:frame
func neighbours(n int) int {
	s := make([]int, 0, 9)
	for dy := -1; dy <= 1; dy++ {
		for dx := -1; dx <= 1; dx++ {
			if dx != 0 || dy != 0 {
				s = append(s, n+dx+dy)
			}
		}
	}
	return sum(s)
}

var steps = [4]int{-1, 1, -8, 8}

//hot:frame
func onePerArrayElement(n int) int {
	s := make([]int, 0, len(steps))
	for _, d := range steps {
		s = append(s, n+d)
	}
	return sum(s)
}

//hot:frame
func constantCapacityUnboundedLoop(ints []int) int {
	s := make([]int, 0, 16)
	for _, x := range ints {
		s = append(s, x) // want "^growth:"
	}
	return sum(s)
}

//hot:frame
func stoppedWhenFull(ints []int) int {
	s := make([]int, 0, 16)
	for _, x := range ints {
		if len(s) == 16 {
			break
		}
		s = append(s, x)
	}
	return sum(s)
}

//hot:frame
func stoppedAfterFilling(ints []int) int {
	s := make([]int, 0, 16)
	for _, x := range ints {
		s = append(s, x)
		if len(s) == cap(s) {
			break
		}
	}
	return sum(s)
}

//hot:frame
func lengthInPlaceOfCapacity(n int) int {
	s := make([]int, 8)
	s = append(s, n) // want "^growth:"
	return sum(s)
}

//hot:frame
func (q *queue) backedByField(n int) { q.spare = append(q.fixed[:0], n, n, n) }

//hot:frame
func madeToFit(ints []int) int {
	s := make([]int, 0, len(ints)) // want "^heap:"
	for _, x := range ints {
		s = append(s, x)
	}
	return sum(s)
}

//hot:frame
func (q *queue) resizedThenFilled(ints []int) {
	if cap(q.spare) < len(ints) {
		q.spare = make([]int, 0, len(ints)) // want "^heap:"
	}
	q.spare = append(q.spare[:0], ints...)
}

//hot:frame
func label(n int) int {
	var buf [32]byte
	b := append(buf[:0], "score: "...)
	b = strconv.AppendInt(b, int64(n), 10)
	return len(append(b, '\n'))
}

//hot:frame
func labelTooShort(n int) int {
	var buf [16]byte
	b := append(buf[:0], "score: "...)
	return len(strconv.AppendInt(b, int64(n)<<40, 10)) // want "^growth:"
}

//hot:frame
func binaryDigits(n int) int {
	var buf [24]byte
	return len(strconv.AppendUint(buf[:0], uint64(n)<<40, 2)) // want "^growth:"
}

//hot:frame
func shortestFloat(n int) int {
	var buf [32]byte
	return len(strconv.AppendFloat(buf[:0], float64(n)/7, 'g', -1, 64))
}

//hot:frame
func fixedFloat(n int) int {
	var buf [32]byte
	return len(strconv.AppendFloat(buf[:0], float64(n)*1e100, 'f', 2, 64)) // want "^growth:"
}

//hot:frame
func boolWord(n int) int { var buf [5]byte; return len(strconv.AppendBool(buf[:0], n < 0)) }

//hot:frame
func header(n int) int {
	var buf [16]byte
	b := binary.BigEndian.AppendUint32(buf[:0], uint32(n))
	b = binary.LittleEndian.AppendUint64(b, 7)
	return len(utf8.AppendRune(b, rune(n)))
}

//hot:frame
func varint(n int) int {
	var buf [binary.MaxVarintLen64]byte
	return len(binary.AppendUvarint(buf[:0], uint64(n)))
}

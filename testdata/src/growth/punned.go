package growth

import (
	"reflect"
	"strconv"
	"unsafe"
)

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

type punned struct {
	items  []int
	view   reflect.Value
	header *sliceHeader
	room   [4]int
	count  int
}

var pun = func() *punned {
	p := new(punned)
	p.view, p.header = reflect.ValueOf(&p.items).Elem(), (*sliceHeader)(unsafe.Pointer(&p.items))
	return p
}()

//hot:frame
func filledByReflection(pun *punned) {
	pun.items = pun.room[:0]
	if len(pun.items) < cap(pun.items) {
		pun.view.SetLen(4)
		pun.items = append(pun.items, 1) // want "^growth:"
	}
}

//hot:frame
func filledByHeader(pun *punned) {
	pun.items = pun.room[:0]
	if len(pun.items) < cap(pun.items) {
		pun.header.len = 4
		pun.items = append(pun.items, 1) // want "^growth:"
	}
}

//go:noinline
func setSecond(words *[3]int) { words[1] = 4 }

//hot:frame
func filledThroughArgument(pun *punned) {
	pun.items = pun.room[:0]
	if len(pun.items) < cap(pun.items) {
		setSecond((*[3]int)(unsafe.Pointer(&pun.items)))
		pun.items = append(pun.items, 1) // want "^growth:"
	}
}

var (
	passWords = func(p *punned) { setSecond((*[3]int)(unsafe.Pointer(&p.items))) }
	copyWords = func(p *punned) { copy(unsafe.Slice((*int)(unsafe.Pointer(&p.items)), 3)[1:], []int{4}) }
	countOnly = func(p *punned) {
		if p.count++; p.count < 0 {
			panic("count is " + strconv.Itoa(p.count))
		}
	}
)

//hot:frame
func filledBehindFuncValue(pun *punned) {
	pun.items = pun.room[:0]
	if len(pun.items) < cap(pun.items) {
		passWords(pun)
		pun.items = append(pun.items, 1) // want "^growth:"
	}
}

//hot:frame
func filledByCopy(pun *punned) {
	pun.items = pun.room[:0]
	if len(pun.items) < cap(pun.items) {
		copyWords(pun)
		pun.items = append(pun.items, 1) // want "^growth:"
	}
}

//hot:frame
func onlyCounted(pun *punned) {
	pun.items = pun.room[:0]
	if len(pun.items) < cap(pun.items) {
		countOnly(pun)
		pun.items = append(pun.items, 1)
	}
}

var slab [256]byte

// carve hands out memory as an arena does.
func carve[T any](length, capacity int) []T {
	if capacity == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&slab)), capacity)[:length]
}

//hot:frame
func numberInCarvedSlice() int { return len(strconv.AppendInt(carve[byte](0, 20), -1<<63, 10)) }

//hot:frame
func numberInShortCarvedSlice() int {
	return len(strconv.AppendInt(carve[byte](0, 19), -1<<63, 10)) // want "^growth:"
}

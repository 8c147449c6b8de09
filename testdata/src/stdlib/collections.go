package stdlib

import (
	"cmp"
	"container/heap"
	"container/list"
	"maps"
	"slices"
	"sort"
	"strings"
)

type byKey []item

func (s byKey) Len() int { return len(s) }

func (s byKey) Less(i, j int) bool { return s[i].key < s[j].key }

func (s byKey) Swap(i, j int) { s[i], s[j] = s[j], s[i] }

type openSet struct {
	nodes [8]*item
	count int
}

func (o *openSet) Len() int { return o.count }

func (o *openSet) Less(i, j int) bool { return o.nodes[i].key < o.nodes[j].key }

func (o *openSet) Swap(i, j int) { o.nodes[i], o.nodes[j] = o.nodes[j], o.nodes[i] }

func (o *openSet) Push(x any) { o.nodes[o.count] = x.(*item); o.count++ }

func (o *openSet) Pop() any { o.count--; return o.nodes[o.count] }

var (
	sortable = byKey(items)
	open     openSet
	recent   = list.New()
	newest   = recent.PushBack(1)
	ages     = map[string]int{"a": 1}
)

//hot:frame
func sortPointer() { sort.Stable(&sortable) }

//hot:frame
func sortValue(sortable byKey) {
	sort.Sort(sortable) // want "^box:"
}

//hot:frame
func sortByReflection(ints []int) {
	sort.Slice(ints, func(i, j int) bool { return ints[i] < ints[j] }) // want "^box:" "^closure:"
}

//hot:frame
func sortAndSearch(ints []int) int {
	sort.Ints(ints)
	return sort.Search(len(ints), func(i int) bool { return ints[i] > 5 })
}

//hot:frame
func sortWithComparison(items []item) {
	slices.SortStableFunc(items, func(a, b item) int { return cmp.Or(cmp.Compare(a.key, b.key), strings.Compare(a.name, b.name)) })
}

//hot:frame
func sortWithAllocatingComparison(items []item) {
	slices.SortFunc(items, func(a, b item) int {
		keptText = a.name + b.name // want "^string:"
		return 0
	})
}

//hot:frame
func searchSlices(ints []int) int {
	i, _ := slices.BinarySearch(ints, 4)
	return i + slices.Max(ints) + slices.IndexFunc(ints, func(x int) bool { return x > i })
}

//hot:frame
func shrinkSlices(ints []int) []int {
	return slices.Compact(slices.DeleteFunc(slices.Delete(ints, 0, 1), func(x int) bool { return x < 0 }))
}

//hot:frame
func insertIntoSlice(ints []int) []int {
	return slices.Insert(ints, 1, 2) // want "^growth:"
}

//hot:frame
func insertWithRoom(dst []byte) []byte { return slices.Insert(dst[:4:8], 1, 2) }

//hot:frame
func pruneMap(ages map[string]int) {
	maps.DeleteFunc(ages, func(_ string, age int) bool { return age > 9 })
}

//hot:frame
func cloneMap(ages map[string]int) map[string]int {
	return maps.Clone(ages) // want "^heap:"
}

//hot:frame
func heapOfPointers() any { heap.Push(&open, first); heap.Fix(&open, 0); return heap.Pop(&open) }

//hot:frame
func listWalked() (sum int) {
	recent.MoveToFront(newest)
	for e := recent.Front(); e != nil; e = e.Next() {
		sum += e.Value.(int)
	}
	return sum
}

//hot:frame
func listPushed() {
	recent.PushBack(first) // want "^heap:"
}

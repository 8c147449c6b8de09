// Package calls leaves the user's code in each way that has a summary of its own.
package calls

import (
	"bytes"
	"container/list"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

//hot:trust slices.SortFunc -- to show that its callback is not waived
//hot:trust regexp.* -- it calls nothing of ours

var (
	kept   any
	text   string
	buffer bytes.Buffer
)

//hot:frame
func certain() { kept = list.New() }

//hot:frame
func uncertain(n int) { text = strings.Repeat(text, n) }

//hot:frame
func worstClass(b []byte) { buffer.Write(b) }

//hot:frame
func clean(s string) { text = strings.Repeat(s, 1) }

//hot:frame
func manyLikeClean(s string) {
	text = strings.Repeat(s, 1)
	text = strings.Repeat(s, 1)
	text = strings.Repeat(s, 1)
}

type name struct{}

func (*name) String() string { kept = new(int); return "" }

//hot:frame
func underFinding(n *name) { text = fmt.Sprint(n) }

//hot:frame
func underWaiver(s []int) {
	slices.SortFunc(s, func(a, b int) int { kept = new(int); return a - b })
}

//hot:frame
func waivedWhole() { kept = regexp.MustCompile(text) }

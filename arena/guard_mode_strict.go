//go:build arenastrict

package arena

const (
	paging     = false
	collecting = true
	strict     = true
)

//go:build arenaguard && !arenastrict

package arena

const (
	paging     = false
	collecting = true
	strict     = false
)

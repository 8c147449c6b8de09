//go:build arenafault && !arenaguard && !arenastrict

package arena

const (
	paging     = canProtect
	collecting = !canProtect
	strict     = false
)

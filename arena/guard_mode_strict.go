//go:build arenastrict

package arena

const mode = strictMode

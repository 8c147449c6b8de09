//go:build arenaguard && !arenastrict

package arena

const mode = guardMode

//go:build arenafault && !arenaguard && !arenastrict

package arena

const mode = faultMode

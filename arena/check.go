package arena

// Check runs f, and returns an error if the guards saw memory used or kept
// after its Reset, Rewind, Put or Remove. The error says where that memory was
// taken and released. Any other panic in f goes on as it was.
//
// A build tag chooses the guard, and without one Check only calls f. Given
// several, arenastrict wins over arenaguard, and both over arenafault.
//
//   - arenaguard finds released memory that was written to or is still
//     reachable. It looks when f returns, and at each Reset for what earlier
//     frames released. It runs the collector, so it is for tests.
//   - arenastrict is arenaguard, and also looks at the moment of each release.
//     That finds a local variable that is read afterwards, and equally a field
//     that was about to be overwritten, or the argument of a deferred Put.
//   - arenafault makes the processor stop the first read or write of a released
//     value without pointers. On systems other than Linux, macOS and Windows it
//     means arenaguard.
//
// Outside Check, the same findings are panics, or for arenafault a crash with
// "unexpected fault address". Check covers f's goroutine and the jobs that it
// gives to [Workers]. For arenafault's report on any other goroutine, call Check
// there too.
//
// When f returns, Check looks at every arena, pool and table in the process.
// So except under arenafault, do not run it in parallel with other code that
// uses one.
func Check(f func()) error {
	return runGuarded(f)
}

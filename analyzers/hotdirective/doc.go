// Package hotdirective defines an Analyzer that reports //hot: comments that do not do what they say.
//
// # Analyzer hotdirective
//
// hotdirective: report //hot: directives that are misspelt, misplaced or stale
//
// All its findings have the kind directive, and cannot be waived. A mark that is not recognized would
// leave its function unchecked, so a near miss is reported, with a fix where the meaning is certain:
//
//	// hot:frame
//	func Update() {} // the space makes the line above an ordinary comment
//
// So is a directive that is attached to nothing:
//
//	//hot:frame
//
//	func Draw() {} // the blank line parts it from its mark
//
// A waiver needs a reason, an allow needs known kinds, and a trust must name something in its package:
//
//	//hot:allow heap -- once a level
//	//hot:cold -- runs after a crash
//	//hot:trust example.com/audio.Player.Play -- measured: it reuses its buffers
//
// An allow on a line where nothing of its kind could be reported is stale. Delete it, or it will hide
// the next allocation that is written there.
package hotdirective

package output

import "github.com/zeroalloc/zeroalloc/internal/finding"

const manualURL = "https://github.com/zeroalloc/zeroalloc/blob/main/docs/"

// A rule describes a kind to someone who has not read the manual.
type rule struct{ short, full, help, page string }

var rules = map[finding.Kind]rule{
	finding.Heap: {
		"A value is allocated on the heap under a //hot:frame function",
		"A function marked //hot:frame reaches code that allocates a value on the heap, because the value outlives its function, is large, or has a size that is not constant.",
		"Make the value at set-up and keep it in a field, or take it from an arena or a pool.",
		"findings.md",
	},
	finding.Box: {
		"A conversion to an interface allocates under a //hot:frame function",
		"A function marked //hot:frame reaches code that puts a value that is not a pointer in an interface that escapes, which copies the value to the heap.",
		"Use the concrete type or a type parameter, or put in a pointer to memory that already exists.",
		"findings.md",
	},
	finding.String: {
		"A string is built or converted under a //hot:frame function",
		"A function marked //hot:frame reaches code that joins or formats strings, or converts between a string and a slice, with a result on the heap.",
		"Append to a buffer that was made at set-up, keep to one representation, or build the string in an arena.",
		"findings.md",
	},
	finding.Growth: {
		"A slice, map or pool may grow under a //hot:frame function",
		"A function marked //hot:frame reaches an append, an assignment to a map or a request to a pool, which allocates when there is no room left.",
		"Reserve the capacity at set-up and test it before you append. If the size settles, mark the function //hot:frame steady.",
		"findings.md",
	},
	finding.Unknown: {
		"A call under a //hot:frame function cannot be followed",
		"A function marked //hot:frame reaches a call whose targets are not all known, or whose code cannot be read, so it may allocate.",
		"Mark the interface method, func type or field //hot:frame so that every target is checked, or vouch for the callee with //hot:trust.",
		"findings.md",
	},
	finding.Closure: {
		"A closure, goroutine or defer allocates under a //hot:frame function",
		"A function marked //hot:frame reaches a func literal or method value that escapes with what it captures, a go statement, or a defer in a loop.",
		"Make the func value and start the goroutine at set-up, and move the defer out of the loop.",
		"findings.md",
	},
	finding.Escape: {
		"Arena memory is stored where it outlives the frame",
		"A pointer into an arena is stored in memory that is still in use after the arena is reset, when the same bytes will hold something else.",
		"Copy the value out of the arena, or allocate it from one that lives as long as the holder.",
		"lifetimes.md",
	},
	finding.Dangling: {
		"Memory is used after it was released",
		"A pointer is used after its arena was reset or rewound, or after it was given back to its pool.",
		"Finish with the value, or copy it, before you release its memory.",
		"lifetimes.md",
	},
	finding.NoReset: {
		"A frame allocates from an arena that nothing resets",
		"A function marked //hot:frame allocates from an arena that the program never resets, so the arena will fill.",
		"Reset the arena once a frame.",
		"lifetimes.md",
	},
	finding.NoReserve: {
		"A type that holds pointers is allocated from an arena with no Reserve for it",
		"An arena keeps each type that holds pointers in memory of its own, and the program reserves none for this type.",
		"Reserve room for the type when you make the arena.",
		"lifetimes.md",
	},
	finding.Directive: {
		"A //hot: directive is faulty or has no effect",
		"A //hot: directive is misspelt, is in the wrong place, lacks its reason, or no longer applies to anything.",
		"Correct the directive as the message says, or remove it.",
		"directives.md",
	},
}

func sarifRule(k finding.Kind) object {
	r := rules[k]
	return object{
		"id":                   k.String(),
		"shortDescription":     message(r.short),
		"fullDescription":      message(r.full),
		"help":                 message(r.help),
		"helpUri":              manualURL + r.page,
		"defaultConfiguration": object{"level": "error"},
	}
}

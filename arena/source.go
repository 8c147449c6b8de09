package arena

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
)

// A callStack is deep enough to reach from any function here into its user.
type callStack [10]uintptr

func currentStack() (stack callStack) {
	runtime.Callers(2, stack[:])
	return stack
}

func userCallSite() string {
	return currentStack().userSite()
}

// userSite returns the file:line of the innermost call outside this package.
func (stack callStack) userSite() string {
	_, self, _, _ := runtime.Caller(0)
	directory := strings.TrimSuffix(self, "source.go")
	frames := runtime.CallersFrames(stack[:])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		// By file: a closure is named after the function it was inlined into.
		name, inside := strings.CutPrefix(frame.File, directory)
		inside = inside && !strings.Contains(name, "/") && !strings.HasSuffix(name, "_test.go")
		if !inside && frame.File != "" && !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s:%d", frame.File, frame.Line)
		}
	}
	return "an unknown line"
}

// sourceName turns reflect's name for a type into the one a program would use:
// no import paths in type arguments, and no qualifier for package main.
func sourceName(name string) string {
	var out strings.Builder
	for name != "" {
		end := strings.IndexAny(name, "[]*(){},; ")
		if end < 0 {
			end = len(name) - 1
		}
		word := name[:end+1]
		out.WriteString(strings.TrimPrefix(word[strings.LastIndex(word, "/")+1:], "main."))
		name = name[end+1:]
	}
	return out.String()
}

func nameOf[T any]() string {
	return sourceName(reflect.TypeFor[T]().String())
}

package arena

import (
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A callStack is deep enough to reach from any function here into its user.
type callStack [16]uintptr

func currentStack() (stack callStack) {
	runtime.Callers(2, stack[:])
	return stack
}

func userCallSite() string {
	return currentStack().userSite()
}

func (stack callStack) userSite() string {
	if frame := stack.userFrame(); frame.File != "" {
		return fmt.Sprintf("%s:%d", frame.File, frame.Line)
	}
	return "an unknown line"
}

// userFrame returns the innermost call outside this package.
func (stack callStack) userFrame() runtime.Frame {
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
			return frame
		}
	}
	return runtime.Frame{}
}

// hiddenIn returns the path of a package whose unexported name the given
// function would need in order to write t, or "" if it finds none.
func hiddenIn(t reflect.Type, function string) string {
	if t.Name() != "" {
		first, _ := utf8.DecodeRuneInString(t.Name())
		// In a function's name, the dots in the last part of a path are escaped.
		if unicode.IsUpper(first) || strings.HasPrefix(strings.ReplaceAll(function, "%2e", "."), t.PkgPath()+".") {
			return ""
		}
		return t.PkgPath()
	}
	switch t.Kind() {
	case reflect.Map:
		return cmp.Or(hiddenIn(t.Key(), function), hiddenIn(t.Elem(), function))
	case reflect.Array, reflect.Chan, reflect.Pointer, reflect.Slice:
		return hiddenIn(t.Elem(), function)
	}
	return ""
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

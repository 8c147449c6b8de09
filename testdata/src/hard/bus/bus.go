// Package bus keeps handlers, and calls them later.
package bus

var handlers []any

// On adds a handler.
func On(handler any) { handlers = append(handlers, handler) }

// Fire calls the handlers.
func Fire() {
	for _, handler := range handlers {
		handler.(func())()
	}
}

// A Line has one handler.
type Line struct {
	Handler func()
	_       int
}

// Try runs a handler, and survives its panic.
func Try(handler func()) {
	defer func() { recover() }()
	handler()
}

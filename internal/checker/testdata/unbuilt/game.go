package game

import "lib"

var (
	list []int
	kept *int
	hook = func() {}
)

func setUp() {
	{
	}
}

//hot:frame
func unreadable() {
	{
	}
	if cap(list)-len(list) >= 2 {
		list = append(list, 0, 0)
	}
}

//hot:frame
func callsUnreadable() { list = lib.Unreadable(list) }

//hot:frame
func callsHook() { hook() }

//hot:frame
func readable() {
	if list = lib.Readable(list); cap(list)-len(list) >= 2 {
		list = append(list, 0, 0)
	}
}

//hot:frame
func allocates() { kept = new(int) }

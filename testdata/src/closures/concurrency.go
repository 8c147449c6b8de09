package closures

import (
	"sync"
	"time"
)

var (
	jobs     = make(chan int, 1)
	pointers = make(chan *counter, 1)
	quit     = make(chan struct{})
	group    sync.WaitGroup
)

func idle() {}

//hot:frame
func goWithArgument(n int) {
	go c.add(n) // want "^closure:"
}

//hot:frame
func goWithoutArguments() {
	go idle() // want "^closure:"
}

//hot:frame
func groupGo() {
	group.Go(idle) // want "^closure:"
	group.Wait()
}

//hot:frame
func sendAndReceive(n int) int { jobs <- n; return <-jobs }

//hot:frame
func sendExistingPointer(c *counter) { pointers <- c; <-pointers }

//hot:frame
func sendAddressOfLocal() {
	var local counter // want "^heap:"
	pointers <- &local
	<-pointers
}

//hot:frame
func selectAmongMany(n int) int {
	select {
	case jobs <- n:
		return <-jobs
	case p := <-pointers:
		return p.total
	case <-quit:
		return 0
	default:
		return -1
	}
}

//hot:frame
func selectWithTimeout() {
	select {
	case <-quit:
	case <-time.After(0): // want "^heap:"
	}
}

//hot:frame
func drainByLength() (sum int) {
	for len(jobs) > 0 {
		sum += <-jobs
	}
	return sum
}

//hot:frame
func closeFreshChannel() {
	close(make(chan struct{})) // want "^heap:"
}

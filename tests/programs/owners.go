// Hot accesses that lie in Go's own library, on behalf of the program's structs.
package main

import (
	"os"
	"strconv"
	"sync"
	"time"
)

type account struct {
	id      int64
	mu      sync.Mutex
	balance int64
}

type registry struct {
	version int64
	sync.RWMutex
	entries int64
}

type packet struct {
	length  int64
	payload [3000]byte
}

type digest struct {
	kind int64
	sum  [2000]byte
}

//go:noinline
func (a *account) deposit() {
	a.mu.Lock()
	a.balance++
	a.mu.Unlock()
}

//go:noinline
func (r *registry) add() {
	r.Lock()
	defer r.Unlock()
	r.entries++
}

//go:noinline
func (p *packet) fill(from *digest, n int) {
	copy(p.payload[:n], from.sum[:n])
}

//go:noinline
func (d *digest) equals(other *digest) bool {
	return d.sum == other.sum
}

func work(a *account, r *registry, end time.Time, done chan bool) {
	p, d, e := new(packet), new(digest), new(digest)
	for time.Now().Before(end) {
		for i := 0; i < 1000; i++ {
			a.deposit()
			r.add()
			p.fill(d, 1000+i)
			if !d.equals(e) {
				os.Exit(1)
			}
		}
	}
	done <- true
}

func main() {
	milliseconds, _ := strconv.Atoi(os.Args[1])
	end := time.Now().Add(time.Duration(milliseconds) * time.Millisecond)
	a, r, done := new(account), new(registry), make(chan bool)
	go work(a, r, end, done)
	go work(a, r, end, done)
	<-done
	<-done
}

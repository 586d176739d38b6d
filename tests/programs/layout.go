// Structs whose best order depends on Go's own rules. Each is used by one function.
package main

import (
	"container/list"
	"sync"
	"sync/atomic"
)

type leaf struct{ weight int64 }

type item struct {
	ready bool
	sync.Mutex
	*leaf
	open   bool
	name   string
	peers  []item
	byID   map[int]*leaf
	queue  *list.List
	visit  func(*leaf, ...string) error
	events <-chan leaf
	pair   struct {
		key   int32 `json:"main.key"`
		Value *leaf
	}
	any   interface{}
	dirty bool
	hits  atomic.Int64
}

type tailed struct {
	count int64
	done  struct{}
}

type listed struct {
	open  bool
	ids   []int64
	last  *uint64
	dirty bool
}

type padded struct {
	a bool
	b int64
	c bool
	_ [64]byte
	d bool
	e int64
	f bool
}

type box[K comparable, V any] struct {
	used  bool
	key   K
	full  bool
	value V
	next  *box[K, V]
}

type stats struct {
	mu             sync.Mutex
	sent, received int64
}

type items []item

//go:noinline
func (i *item) use() { i.dirty = true }

//go:noinline
func (t *tailed) use() { t.count++ }

//go:noinline
func (l *listed) use() { l.dirty = true }

//go:noinline
func (p *padded) use() { p.b++ }

//go:noinline
func (b *box[K, V]) use() { b.full = true }

//go:noinline
func (s *stats) send() { s.sent++ }

//go:noinline
func (s *stats) receive() { s.received++ }

//go:noinline
func (s *stats) lock() { s.mu.Lock() }

//go:noinline
func (s *items) clear() { *s = (*s)[:0] }

func main() {
	new(item).use()
	new(tailed).use()
	new(listed).use()
	new(padded).use()
	new(box[int, string]).use()
	new(items).clear()
	s := new(stats)
	s.send()
	s.receive()
	s.lock()
}

// Each node costs one cache miss, on weight, which is read first. A timer's sample lands one
// instruction late. It profiles itself into the file that is named. A second argument is the
// number of steps.
package main

import (
	"os"
	"runtime/pprof"
	"strconv"
)

type node struct {
	next   *node
	label  [48]byte
	weight int64
}

const count = 1 << 21

//go:noinline
func walk(at *node, steps int) (sum int64) {
	for i := 0; i < steps; i++ {
		sum += at.weight
		at = at.next
	}
	return sum
}

func main() {
	nodes := make([]node, count)
	for i := range nodes {
		nodes[i] = node{next: &nodes[(i*7917+13)%count], weight: int64(i)}
	}
	steps := 10000000
	if len(os.Args) > 2 {
		steps, _ = strconv.Atoi(os.Args[2])
	}
	file, err := os.Create(os.Args[1])
	if err != nil || pprof.StartCPUProfile(file) != nil {
		os.Exit(1)
	}
	println(walk(&nodes[0], steps))
	pprof.StopCPUProfile()
}

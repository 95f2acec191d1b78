// This program uses what the runtime's tables and Go's calling convention are for.
package main

import (
	"fmt"
	"reflect"
	"runtime"
	"sync"
	"time"
)

type tree struct{ left, right *tree }

// grow moves the stack and collects garbage while pointers are live on it.
func grow(depth int) *tree {
	if depth == 0 {
		runtime.GC()
		return nil
	}
	t := &tree{right: &tree{}}
	t.left = grow(depth - 1)
	return t
}

func (t tree) Count() int {
	n := 1
	for _, child := range [...]*tree{t.left, t.right} {
		if child != nil {
			n += child.Count()
		}
	}
	return n
}

func panics(f func()) (ok bool) {
	defer func() { _, ok = recover().(runtime.Error) }()
	f()
	return false
}

// rescued panics twice below frames that have moved, and yields while it unwinds.
func rescued() (n int, seen []any) {
	defer func() { seen = append([]any{recover()}, seen...); n *= 2 }()
	defer func() {
		time.Sleep(time.Millisecond)
		seen = append(seen, recover())
		grow(300)
		panic("second")
	}()
	for i := range func(yield func(int) bool) { _ = yield(1) && yield(20) } {
		defer func() { n += i }()
	}
	grow(300)
	panic("first")
}

var zero int

func main() {
	fmt.Println(grow(1000).Count())

	var wg sync.WaitGroup
	squares, sum := make(chan int, 10), 0
	for i := range 10 {
		wg.Go(func() {
			time.Sleep(time.Millisecond)
			squares <- (i + 1) * (i + 1)
		})
	}
	wg.Wait()
	for range 10 {
		sum += <-squares
	}
	fmt.Println(sum)

	var counter interface{ Count() int } = (*tree)(nil)
	fmt.Println(panics(func() { counter.Count() }), panics(func() { _ = []int{}[zero] }), panics(func() { _ = 1 / zero }))

	double := reflect.MakeFunc(reflect.TypeFor[func(*tree) int](), func(args []reflect.Value) []reflect.Value {
		grow(500)
		return []reflect.Value{reflect.ValueOf(2 * args[0].Interface().(*tree).Count())}
	})
	fmt.Println(double.Interface().(func(*tree) int)(grow(3)))

	n, seen := rescued()
	var none *tree
	fmt.Println(n, seen, panics(func() { none.left = nil }), panics(func() { map[int]int(nil)[0]++ }))
}

// This program leaves and resumes its functions in every way that Go has, and prints what it computed.
package main

import (
	"fmt"
	"iter"
	"runtime"
)

// deep grows the stack while its callers are inside loops.
func deep(n int) (sum int) {
	for i := range 2 {
		for j := 0; j < 2 && n > 0; j++ {
			if i+j == 1 && j == 0 {
				sum += deep(n-1) + n
			}
		}
	}
	return sum
}

// yielding switches goroutines in an inner loop, in an outer one, and between two, through a function value too.
func yielding(pause func()) (trace []int) {
outer:
	for i := range 5 {
		for j := range 5 {
			if j == 3 {
				continue outer
			}
			if (i+j)%2 == 0 {
				runtime.Gosched()
			}
			trace = append(trace, 10*i+j)
			if i == 3 {
				break
			}
		}
		pause()
		for k := range 2 {
			pause()
			trace = append(trace, -k)
		}
	}
	return trace
}

func recovering(fault func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	for range 3 {
		fault()
	}
	return "no fault"
}

func deferringInLoop() (order []int) {
	defer func() { _ = recover() }()
	for i := range 3 {
		defer func() { order = append(order, i) }()
	}
	panic("stop")
}

type rescuer struct{ message any }

func (r *rescuer) rescue(prefix string) { r.message = prefix + fmt.Sprint(recover()) }

// rescuing recovers in a method that the compiler reaches through a wrapper.
func rescuing(r *rescuer) {
	defer r.rescue("rescued ")
	panic("it")
}

func squares(yield func(int) bool) {
	for i := 0; yield(i * i); i++ {
		runtime.GC()
	}
}

// tangled has a loop with two ways in.
//
//go:noinline
func tangled(n int) (steps int) {
	if n%2 == 0 {
		goto even
	}
odd:
	runtime.Gosched()
	n, steps = n-1, steps+1
even:
	if n, steps = n-3, steps+10; n > 0 {
		goto odd
	}
	return steps
}

//go:noinline
func comparisons(a, b int64) (bits []bool) {
	x, y := uint64(a), uint64(b)
	return []bool{!(a == b), !(a != b), !(a < b), !(a > b), !(a <= b), !(a >= b), !(x < y), !(x > y), !(x <= y), !(x >= y)}
}

// signs branches on the sign of an and, which wazero's compiler gets wrong unless the zero comes last.
//
//go:noinline
func signs(a, b, c int64) (found []string) {
	if a&b >= 0 {
		found = append(found, "not negative")
	}
	if b&c > 0 {
		found = append(found, "positive")
	}
	if (a/c)&b >= 0 {
		found = append(found, "quotient not negative")
	}
	return found
}

type link struct {
	next  *link
	value int
}

// collecting keeps its only pointers to live objects in its frame, a different one at each call, while its stack moves.
//
//go:noinline
func collecting(depth int) (sum int) {
	first := grow(nil, depth)
	churn(depth)
	second := grow(first, 2*depth)
	churn(depth)
	var onStack link
	inner := &onStack
	inner.next = grow(second, 3*depth)
	if depth > 0 {
		sum = collecting(depth - 1)
	}
	churn(depth)
	for l := inner; l != nil; l = l.next {
		sum += l.value
	}
	return sum
}

//go:noinline
func grow(next *link, value int) *link { return &link{next, value} }

// churn overwrites whatever a collection has wrongly freed.
//
//go:noinline
func churn(depth int) {
	if depth%50 == 0 {
		runtime.GC()
		for range 1000 {
			grow(nil, -1)
		}
	}
}

// faulting has its stack moved and collected while a frame waits at a call that never returns.
func faulting(list []*link, at int) (kept *link, message string) {
	defer func() {
		deep(2000)
		churn(0)
		message = fmt.Sprint(recover())
	}()
	kept = grow(nil, 7)
	return func() *link { return grow(list[at].next, list[at+1].value) }(), "no fault"
}

func main() {
	fmt.Println(collecting(300))
	for at := range 3 {
		kept, message := faulting([]*link{{}, nil}, at)
		fmt.Println(kept.value, message)
	}
	fmt.Println(signs(-1, -2, 3), signs(7, 6, 2), signs(-8, -8, -1), signs(-8, -8, 1), signs(1, 2, 4))
	fmt.Println(deep(3000), yielding(runtime.Gosched), deferringInLoop(), tangled(20), tangled(21))
	var none *[4]int
	var zero int
	for _, fault := range []func(){
		func() { _ = none[1] },
		func() { _ = []int{1}[zero+1] },
		func() { _ = 1 / zero },
		func() { _ = any(zero).(string) },
		func() { panic("mine") },
	} {
		fmt.Println(recovering(fault))
	}
	var r rescuer
	rescuing(&r)
	fmt.Println(r.message)
	next, stop := iter.Pull(squares)
	defer stop()
	for range 4 {
		fmt.Println(next())
	}
	fmt.Println(comparisons(-1, 1), comparisons(1, 1), comparisons(2, 1))
}

// Package parallel spreads the work on many files over all cores, and tells how far it is.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// Each calls do for 0 to n-1, and returns the error of the lowest that failed. It
// starts no more calls once one has failed or ctx is done. A panic in do goes on in the caller.
func Each(ctx context.Context, n int, do func(i int) error) error {
	meterOf(ctx).add(0, n)
	return each(ctx, n, do)
}

// InOrder calls do for 0 to n-1 as [Each] does, and gives the results to use in order, until
// that returns false. It works a batch ahead, and no call of do overlaps with one of use.
func InOrder[T any](ctx context.Context, n int, do func(i int) T, use func(i int, result T) bool) error {
	meterOf(ctx).add(0, n)
	batch := make([]T, 8*runtime.GOMAXPROCS(0))
	for first := 0; first < n; first += len(batch) {
		batch = batch[:min(len(batch), n-first)]
		err := each(ctx, len(batch), func(i int) error {
			batch[i] = do(first + i)
			return nil
		})
		if err != nil {
			return err
		}
		for i, result := range batch {
			if !use(first+i, result) {
				return nil
			}
		}
	}
	return nil
}

func each(ctx context.Context, n int, do func(i int) error) error {
	meter := meterOf(ctx)
	errs := make([]error, n)
	var next atomic.Int64
	var stop atomic.Bool
	var panicked atomic.Pointer[any]
	var workers sync.WaitGroup
	for range min(n, 2*runtime.GOMAXPROCS(0)) { // some wait for the disk
		workers.Go(func() {
			defer func() {
				if p := recover(); p != nil {
					panicked.Store(&p)
					stop.Store(true)
				}
			}()
			for !stop.Load() {
				i := int(next.Add(1)) - 1
				if i >= n {
					return
				}
				if errs[i] = context.Cause(ctx); errs[i] == nil {
					errs[i] = do(i)
				}
				if errs[i] != nil {
					stop.Store(true)
				}
				meter.add(1, 0)
			}
		})
	}
	workers.Wait()
	if p := panicked.Load(); p != nil {
		panic(*p)
	}
	return cmp.Or(errs...)
}

// reportEvery is the time between two reports, and before the first.
const reportEvery = 250 * time.Millisecond

type meterKey struct{}

// meterOf returns the meter of ctx, or nil.
func meterOf(ctx context.Context) *meter {
	m, _ := ctx.Value(meterKey{}).(*meter)
	return m
}

type meter struct {
	report func(done, total int)

	mu          sync.Mutex
	done, total int
	last        time.Time
}

// WithProgress returns a context in which [Each] calls report a few times a second,
// one call at a time. Both numbers only grow, since each stage of the work adds to the total.
func WithProgress(ctx context.Context, report func(done, total int)) context.Context {
	return context.WithValue(ctx, meterKey{}, &meter{report: report, last: time.Now()})
}

func (m *meter) add(done, total int) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.done, m.total = m.done+done, m.total+total
	if done > 0 && time.Since(m.last) >= reportEvery {
		m.report(m.done, m.total)
		m.last = time.Now()
	}
}

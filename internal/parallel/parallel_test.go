package parallel_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stet-engine/stet/internal/parallel"
)

func TestInOrderStopsWhenTold(t *testing.T) {
	const wanted, all = 1000, 100_000
	var calls atomic.Int64
	square := func(i int) int {
		calls.Add(1)
		return i * i
	}
	next := 0
	err := parallel.InOrder(t.Context(), all, square, func(i, result int) bool {
		if i != next || result != i*i {
			t.Fatalf("turn %d has the result %d, of %d", next, result, i)
		}
		next++
		return next < wanted
	})
	if err != nil || next != wanted || calls.Load() == all {
		t.Errorf("%d results were used, of %d calls: %v", next, calls.Load(), err)
	}
}

func TestInOrderUsesNothingOnceCanceled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := parallel.InOrder(ctx, 3, func(i int) int { return i }, func(int, int) bool {
		t.Error("a result was used")
		return true
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyLongWorkReportsProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var done, totals []int
		ctx := parallel.WithProgress(t.Context(), func(n, total int) { done, totals = append(done, n), append(totals, total) })
		if err := parallel.Each(ctx, 10, func(int) error { return nil }); err != nil || done != nil {
			t.Fatalf("quick work has reported %v: %v", done, err)
		}
		slow := func(i int) int {
			time.Sleep(time.Second)
			return i
		}
		err := parallel.InOrder(ctx, 2000, slow, func(int, int) bool { return true })
		if err != nil || len(done) < 2 || !slices.IsSorted(done) || slices.Min(totals) != 2010 {
			t.Errorf("slow work has reported %v of %v: %v", done, totals, err)
		}
	})
}

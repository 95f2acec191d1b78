package host_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/internal/pgtest"
	"github.com/stet-engine/stet/store"
	"github.com/stet-engine/stet/tools"
)

// BenchmarkWrites has agents change a word each through the tools, again and again, in
// one document of 500 paragraphs. Each agent has a replica of its own.
func BenchmarkWrites(b *testing.B) {
	paragraph := `{"type":"paragraph","content":[{"type":"text","text":"` + strings.Repeat("Some words. ", 10) + `"}]},`
	data := strings.Replace(strings.Replace(terms, "[", "["+strings.Repeat(paragraph, 500), 1), "30", "agent0 agent1", 1)
	databases := map[string]func(testing.TB) store.Store{
		"SQLite":     func(t testing.TB) store.Store { return sqlite(t) },
		"PostgreSQL": func(t testing.TB) store.Store { return database(t, pgtest.Start(t)) },
	}
	for _, name := range []string{"SQLite", "PostgreSQL"} {
		for _, c := range []struct {
			replicas int
			logged   bool
		}{{1, false}, {2, false}, {2, true}} {
			b.Run(fmt.Sprintf("%s/replicas=%d/log=%v", name, c.replicas, c.logged), func(b *testing.B) {
				db := databases[name](b)
				check(b, newHost(db).Create(b.Context(), "long", []byte(data)))
				b.ResetTimer()
				var wg sync.WaitGroup
				for i := range c.replicas {
					opts := tools.Options{Library: newHost(db)}
					if c.logged {
						opts.Review = review.New(review.InRecords(db), review.Options{})
					}
					wg.Go(func() { changeWord(b, tools.New(opts), i, (b.N+i)/c.replicas) })
				}
				wg.Wait()
				b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "writes/s")
			})
		}
	}
}

func changeWord(b *testing.B, set *tools.Set, agent, times int) {
	words := [2]string{fmt.Sprint("agent", agent), fmt.Sprint("writer", agent)}
	for n := range times {
		args := fmt.Sprintf(`{"id":"long","ops":[{"op":"replace","text":%q,"html":%q}]}`, words[n%2], words[1-n%2])
		if reply := set.Call(b.Context(), "openleaf_edit", json.RawMessage(args)); reply.Error != "" {
			b.Error(reply)
			return
		}
	}
}

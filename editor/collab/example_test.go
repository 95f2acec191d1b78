package collab_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"

	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/collab"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/sanitize"
)

// handler serves an authority by long polling. A real one also checks who is asking.
func handler(a *collab.Authority) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /doc", func(w http.ResponseWriter, _ *http.Request) {
		json.NewEncoder(w).Encode(a.Snapshot())
	})
	mux.HandleFunc("GET /steps", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), 20*time.Second)
		defer cancel()
		version, _ := strconv.Atoi(r.FormValue("since"))
		update, err := a.Since(ctx, version)
		if err != nil {
			http.Error(w, err.Error(), http.StatusGone)
			return
		}
		json.NewEncoder(w).Encode(update)
	})
	mux.HandleFunc("POST /steps", func(w http.ResponseWriter, r *http.Request) {
		var s collab.Submission
		err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 2<<20)).Decode(&s)
		if err == nil {
			err = a.Receive(s)
		}
		if errors.Is(err, collab.ErrBehind) {
			http.Error(w, err.Error(), http.StatusConflict)
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	})
	return mux
}

func Example() {
	d, _, err := htmldoc.Parse(schemas.Basic(), "<p>Pay in 30 days.</p>", limit.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	ed := editor.New(d, editor.Options{})
	authority := collab.New(ed)
	defer authority.Close()
	server := httptest.NewServer(handler(authority))
	defer server.Close()

	show := func(response *http.Response, err error) {
		if err != nil {
			log.Fatal(err)
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		fmt.Println(strings.TrimSpace(response.Status + " " + string(body)))
	}
	post := func(version int, step string) {
		body := fmt.Sprintf(`{"version":%d,"clientID":7,"steps":[%s]}`, version, step)
		show(http.Post(server.URL+"/steps", "application/json", strings.NewReader(body)))
	}

	// A client starts from a snapshot. Its version differs with each run.
	version := authority.Snapshot().Version

	// An agent finds some text, a person types before it, and the agent writes.
	found := ed.Find("30")
	post(version, `{"stepType":"replace","from":1,"to":1,"slice":{"content":[{"type":"text","text":"Note: "}]}}`)
	if err := ed.Replace(found[0].Handle, sanitize.Text("60")); err != nil {
		log.Fatal(err)
	}
	update, _ := authority.Since(context.Background(), version+1) // as GET /steps does
	steps, _ := json.Marshal(update.Steps)
	fmt.Printf("%s\n", steps)
	post(update.Version, `{"stepType":"addMark","from":1,"to":5,"mark":{"type":"link","attrs":{"href":"javascript:go()"}}}`)
	post(0, `{"stepType":"replace","from":1,"to":7}`)
	fmt.Println(ed.HTML())
	// Output:
	// 200 OK
	// [{"stepType":"replace","from":14,"to":16,"slice":{"content":[{"type":"text","text":"60"}]}}]
	// 400 Bad Request step 0: unsafe step: the policy does not allow this href on link
	// 400 Bad Request unknown version
	// <p>Note: Pay in 60 days.</p>
}

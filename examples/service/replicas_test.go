package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/pgtest"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/limit"
)

const testToken = "test-token"

// TestMain lets the test's own program be a replica.
func TestMain(m *testing.M) {
	if os.Getenv("STET_BE_SERVICE") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

type replica struct {
	url string
	cmd *exec.Cmd
}

func startReplica(t testing.TB, db string) *replica {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-db", db, "-addr", "127.0.0.1:0")
	cmd.Env = append(os.Environ(), "STET_BE_SERVICE=1", "STET_TOKEN="+testToken)
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cmd.Wait() })
	url, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("the service did not start: %v", err)
	}
	return &replica{strings.TrimSpace(url), cmd}
}

type bearer struct{}

func (bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+testToken)
	return http.DefaultTransport.RoundTrip(r)
}

var client = &http.Client{Transport: bearer{}}

// document returns "welcome" as the replica has it.
func (r *replica) document(t testing.TB) *doc.Node {
	t.Helper()
	response, err := client.Get(r.url + "/docs/welcome")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var snapshot struct{ Doc json.RawMessage }
	if err := json.NewDecoder(response.Body).Decode(&snapshot); err != nil {
		t.Fatal(response.Status, err)
	}
	d, err := schemas.Tiptap().ParseDoc(snapshot.Doc, limit.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// An agent is an MCP client of one replica.
type agent struct {
	session *sdk.ClientSession
	handle  string // of the word "date", found once
}

type answer struct {
	OK      bool
	Error   string
	Message string
	Matches []struct{ Handle string }
}

func connect(ctx context.Context, r *replica, name string) (*agent, error) {
	transport := &sdk.StreamableClientTransport{Endpoint: r.url + "/mcp", HTTPClient: client, MaxRetries: -1}
	session, err := sdk.NewClient(&sdk.Implementation{Name: name}, nil).Connect(ctx, transport, nil)
	if err != nil {
		return nil, err
	}
	a := &agent{session: session}
	found, err := a.call(ctx, "openleaf_find_text", `{"id":"welcome","text":"date"}`)
	if err != nil || len(found.Matches) != 1 {
		return nil, fmt.Errorf("the search gave %+v (error: %v)", found, err)
	}
	a.handle = found.Matches[0].Handle
	return a, nil
}

func (a *agent) call(ctx context.Context, tool, args string) (reply answer, _ error) {
	result, err := a.session.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})
	if err != nil {
		return reply, err
	}
	return reply, json.Unmarshal([]byte(result.Content[0].(*sdk.TextContent).Text), &reply)
}

// write puts word just after the agent's handle, which all other edits move.
func (a *agent) write(ctx context.Context, word string) (answer, error) {
	return a.call(ctx, "openleaf_insert_html", fmt.Sprintf(`{"id":"welcome","handle":%q,"position":"after","html":" %s"}`, a.handle, word))
}

// Two agents and two Tiptap clients write words through each of two replicas. One
// replica is killed midway, and its users go on with the other.
func TestReplicas(t *testing.T) {
	const agents, wordsEach = 4, 50
	const script = "../../internal/tiptaptest/collab.js"
	node := testenv.Program(t, "node")
	if _, err := os.Stat("../../internal/tiptaptest/node_modules/prosemirror-collab"); err != nil {
		testenv.Missing(t, "Tiptap is not installed; run npm ci in internal/tiptaptest")
	}
	db := pgtest.Start(t)
	doomed, survivor := startReplica(t, db), startReplica(t, db)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()

	people := exec.CommandContext(ctx, node, script, testToken, doomed.url, survivor.url)
	people.Stderr = os.Stderr
	stopPeople, _ := people.StdinPipe()
	out, _ := people.StdoutPipe()
	if err := people.Start(); err != nil {
		t.Fatal(err)
	}
	defer people.Wait()
	defer cancel()
	reports := json.NewDecoder(out)
	if err := reports.Decode(new(string)); err != nil {
		t.Fatalf("the clients did not start typing: %v", err)
	}

	var acknowledged, inDoubt sync.Map
	var sent, moved atomic.Int32
	var wg sync.WaitGroup
	for i := range agents {
		at := []*replica{doomed, survivor}[i%2]
		a, err := connect(ctx, at, fmt.Sprint("agent", i))
		if err != nil {
			t.Fatal(err)
		}
		wg.Go(func() {
			for n := range wordsEach {
				if sent.Add(1) == agents*wordsEach/4 {
					doomed.cmd.Process.Kill()
				}
				time.Sleep(50 * time.Millisecond) // an agent thinks, and a client gets a word in
				word := fmt.Sprintf("a%dn%d", i, n)
				reply, err := a.write(ctx, word)
				switch {
				case err == nil && reply.OK:
					acknowledged.Store(word, true)
					continue
				case err != nil && at == doomed:
					inDoubt.Store(word, true)
					moved.Add(1)
					at = survivor
					a, err = connect(ctx, at, fmt.Sprint("agent", i))
				case err == nil:
					err = fmt.Errorf("%s: %s", reply.Error, reply.Message)
				}
				if err != nil {
					t.Errorf("%s: %v", word, err)
					return
				}
			}
		})
	}
	wg.Wait()
	stopPeople.Close()
	var report struct {
		Words            []string
		Docs             []json.RawMessage
		Conflicts, Moved int
	}
	if err := reports.Decode(&report); err != nil {
		t.Fatal(err)
	}
	if moved.Load() == 0 || report.Moved != 2 || report.Conflicts == 0 {
		t.Errorf("too little happened: %d agents and %d clients moved, and clients met %d conflicts", moved.Load(), report.Moved, report.Conflicts)
	}

	final := survivor.document(t)
	if !startReplica(t, db).document(t).Equal(final) {
		t.Error("a new replica has another document")
	}
	for i, data := range report.Docs {
		if d, err := final.Schema().ParseDoc(data, limit.Limits{}); err != nil || !d.Equal(final) {
			t.Errorf("client %d has another document (error: %v)", i, err)
		}
	}
	// People type in the heading, and agents after "date".
	counts := func(n *doc.Node) map[string]int {
		count := map[string]int{}
		for word := range strings.FieldsSeq(n.Content().PlainText()) {
			count[word]++
		}
		return count
	}
	heading, task := counts(final.Content().First()), counts(final.Content().Last())
	take := func(from map[string]int, word string, least int) {
		if n := from[word]; n < least || n > 1 {
			t.Errorf("%q is there %d times", word, n)
		}
		delete(from, word)
	}
	for _, word := range append(report.Words, "Launch") {
		take(heading, word, 1)
	}
	if text := final.Content().Last().Content().PlainText(); !strings.HasPrefix(text, "Ask @Alice for a date a") {
		t.Errorf("the task is %.60q", text)
	}
	for word := range strings.FieldsSeq("Ask @Alice for a date") {
		take(task, word, 1)
	}
	for word := range acknowledged.Range {
		take(task, word.(string), 1)
	}
	for word := range inDoubt.Range {
		take(task, word.(string), 0)
	}
	if len(heading)+len(task) > 0 {
		t.Errorf("nobody wrote %v or %v", heading, task)
	}
	t.Logf("%d words of agents, %d of them cut off; %d of people, with %d conflicts", sent.Load(), moved.Load(), len(report.Words), report.Conflicts)
}

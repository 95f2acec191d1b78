package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

var stressWrites = flag.Int("stress", 40, "how many writes of each agent TestNothingIsLost wants acknowledged")

// appendWord returns an op that adds a word to the paragraph that ends in "END-" and a name.
func appendWord(paragraph, word string) string {
	return fmt.Sprintf(`{"op":"insert","text":"END-%s","position":"before","html":"%s "}`, paragraph, word)
}

// writeUntilKilled starts a server and adds words to a paragraph, until a SIGKILL
// that comes a random time after its first answer. It returns those that were acknowledged.
func writeUntilKilled(t *testing.T, dir, paragraph string, random *rand.Rand, next func() string) (acknowledged []string) {
	cmd := exec.Command("stet", "serve", dir, "--write")
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Error(err)
		return nil
	}
	defer cmd.Wait()
	answers, answer := json.NewDecoder(out), json.RawMessage{}
	fmt.Fprintln(in, `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
	answers.Decode(&answer)
	fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	for id := 1; ; id++ {
		word := next()
		fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"openleaf_edit","arguments":{"id":"a.md","ops":[%s]}}}`+"\n", id, appendWord(paragraph, word))
		if answers.Decode(&answer) != nil {
			return acknowledged
		}
		if id == 1 {
			time.AfterFunc(time.Duration(random.Int64N(int64(80*time.Millisecond))), func() { cmd.Process.Kill() })
		}
		if strings.Contains(string(answer), `"ok":true`) {
			acknowledged = append(acknowledged, word)
		} else {
			t.Errorf("a server refused a write: %s", answer)
		}
	}
}

// editMaybeKilled adds a word with the command, and kills every third at a random time.
func editMaybeKilled(t *testing.T, path, paragraph string, random *rand.Rand, word string) (acknowledged []string) {
	cmd := exec.Command("stet", "edit", path)
	var said strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(appendWord(paragraph, word)), &said
	if err := cmd.Start(); err != nil {
		t.Error(err)
		return nil
	}
	if random.IntN(3) == 0 {
		defer time.AfterFunc(time.Duration(random.Int64N(int64(60*time.Millisecond))), func() { cmd.Process.Kill() }).Stop()
	}
	if cmd.Wait() == nil {
		return []string{word}
	}
	if cmd.ProcessState.Exited() {
		t.Errorf("the command refused a write: %s", &said)
	}
	return nil
}

func counter(prefix string) func() string {
	n := 0
	return func() string { n++; return fmt.Sprint(prefix, n) }
}

var countedWord = regexp.MustCompile(`[a-z]\d+`)

// A person edits with programs that know nothing of stet, and take no lock.
type person struct {
	path string
	// overwritten has the words that an agent saved while the person's editor had an
	// older copy, over which the person then saved. No other program can prevent that.
	overwritten map[string]bool
}

func withWord(content []byte, word string) string {
	return strings.Replace(string(content), "END-p", word+" END-p", 1)
}

// saveInPlace truncates the file, and writes it in two parts.
func (p *person) saveInPlace(word string, pause time.Duration) error {
	file, err := os.OpenFile(p.path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	old, _ := io.ReadAll(file)
	text := withWord(old, word)
	file.Truncate(0)
	file.WriteAt([]byte(text[:len(text)/2]), 0)
	time.Sleep(pause)
	_, err = file.WriteAt([]byte(text[len(text)/2:]), int64(len(text)/2))
	return err
}

// saveByRename swaps a new file in, which is a rename that shows what it overwrote.
func (p *person) saveByRename(word string) error {
	old, _ := os.ReadFile(p.path)
	temp := p.path + "~"
	if err := os.WriteFile(temp, []byte(withWord(old, word)), 0o666); err != nil {
		return err
	}
	if err := unix.Renameat2(unix.AT_FDCWD, temp, unix.AT_FDCWD, p.path, unix.RENAME_EXCHANGE); err != nil {
		return err
	}
	replaced, _ := os.ReadFile(temp)
	for _, word := range countedWord.FindAllString(string(replaced), -1) {
		if !strings.Contains(string(old), word+" ") && word[0] != 'p' {
			p.overwritten[word] = true
		}
	}
	return os.Remove(temp)
}

func (p *person) work(ctx context.Context, t *testing.T) (saved []string) {
	random, next := rand.New(rand.NewPCG(1, 0)), counter("p")
	for ctx.Err() == nil {
		word := next()
		var err error
		if random.IntN(2) == 0 {
			err = p.saveInPlace(word, time.Duration(random.Int64N(int64(3*time.Millisecond))))
		} else {
			err = p.saveByRename(word)
		}
		if err != nil {
			t.Error(err)
			break
		}
		saved = append(saved, word)
		time.Sleep(time.Duration(random.Int64N(int64(60 * time.Millisecond))))
	}
	return saved
}

// Two servers, the command and a person each add words to a paragraph of their own.
func TestNothingIsLost(t *testing.T) {
	dir := t.TempDir()
	path := writeFile(t, dir, "a.md", "END-a\n\nEND-b\n\nEND-p\n\nEND-c\n")
	os.Mkdir(filepath.Join(dir, ".stet"), 0o700)
	ctx, stop := context.WithCancel(t.Context())
	owner, saved := &person{path, map[string]bool{}}, make(chan []string)
	go func() { saved <- owner.work(ctx, t) }()

	var agents sync.WaitGroup
	var acknowledged [3][]string
	for i, name := range []string{"a", "b", "c"} {
		agents.Go(func() {
			random, next := rand.New(rand.NewPCG(2, uint64(i))), counter(name)
			for len(acknowledged[i]) < *stressWrites && !t.Failed() {
				if name == "c" {
					acknowledged[i] = append(acknowledged[i], editMaybeKilled(t, path, name, random, next())...)
				} else {
					acknowledged[i] = append(acknowledged[i], writeUntilKilled(t, dir, name, random, next)...)
				}
			}
		})
	}
	agents.Wait()
	stop()
	typed := <-saved

	times := map[string]int{}
	for _, word := range countedWord.FindAllString(readFile(t, path), -1) {
		if times[word]++; times[word] == 2 {
			t.Errorf("%s was written twice", word)
		}
	}
	for _, words := range append(acknowledged[:], typed) {
		for _, word := range words {
			if times[word] == 0 && !owner.overwritten[word] {
				t.Errorf("%s is lost", word)
			}
		}
	}
	stet(t, "log", path)
	t.Logf("%d + %d + %d writes, of which the person overwrote %d in %d saves",
		len(acknowledged[0]), len(acknowledged[1]), len(acknowledged[2]), len(owner.overwritten), len(typed))
}

func TestRevertAfterAKillLeavesNothingIn(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for range 15 {
		dir := t.TempDir()
		path := writeFile(t, dir, "a.md", "END-a\n")
		writeUntilKilled(t, dir, "a", random, counter("a"))
		stet(t, "revert", path)
		wantFile(t, path, "END-a\n")
	}
}

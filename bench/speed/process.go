package main

// This file times other processes: commands, and MCP servers on standard input and output.

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A cost is the seconds that work took on the clock, and on all cores together.
type cost struct {
	wall, cpu float64
}

// medians runs the works in turns, n times each, and returns the median cost of each.
func medians(n int, works ...func() cost) []cost {
	walls, cpus := make([][]float64, len(works)), make([][]float64, len(works))
	for range n {
		for i, work := range works {
			c := work()
			walls[i], cpus[i] = append(walls[i], c.wall), append(cpus[i], c.cpu)
		}
	}
	costs := make([]cost, len(works))
	for i := range costs {
		slices.Sort(walls[i])
		slices.Sort(cpus[i])
		costs[i] = cost{walls[i][n/2], cpus[i][n/2]}
	}
	return costs
}

// execute runs a command in dir, which must succeed, and returns its output.
func execute(dir, name string, args ...string) (string, cost) {
	cmd := exec.Command(name, args...)
	var out, errs bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &errs
	start := time.Now()
	if err := cmd.Run(); err != nil {
		check(fmt.Errorf("%s: %w\n%.2000s", cmd, err, &errs))
	}
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return out.String(), cost{time.Since(start).Seconds(), cpu.Seconds()}
}

// A server is a running MCP server.
type server struct {
	session *mcp.ClientSession
	proc    string // its folder in /proc
}

func startServer(name string, args ...string) *server {
	cmd := exec.Command(name, args...)
	client := mcp.NewClient(&mcp.Implementation{Name: "speed"}, nil)
	session := must(client.Connect(context.Background(), &mcp.CommandTransport{Command: cmd}, nil))
	return &server{session, fmt.Sprint("/proc/", cmd.Process.Pid)}
}

func (s *server) stop() { check(s.session.Close()) }

type object = map[string]any

// try calls a tool, and returns the text of its result.
func (s *server) try(tool string, args object) (text string, ok bool, c cost) {
	cpu, start := s.cpu(), time.Now()
	result := must(s.session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: args}))
	wall := time.Since(start).Seconds()
	return result.Content[0].(*mcp.TextContent).Text, !result.IsError, cost{wall, s.cpu() - cpu}
}

// call is like try, for a call that must succeed.
func (s *server) call(tool string, args object) (string, cost) {
	text, ok, c := s.try(tool, args)
	expect(ok, "%s: %s", tool, text)
	return text, c
}

// cpu returns the seconds for which the server's threads have run.
func (s *server) cpu() float64 {
	var total float64
	for _, name := range must(filepath.Glob(s.proc + "/task/*/schedstat")) {
		if data, err := os.ReadFile(name); err == nil { // or else the thread has just ended
			var nanoseconds float64
			must(fmt.Sscan(string(data), &nanoseconds))
			total += nanoseconds / 1e9
		}
	}
	return total
}

// peakMB returns the most memory that the server has had.
func (s *server) peakMB() int {
	_, line, _ := strings.Cut(readFile(s.proc+"/status"), "VmHWM:")
	var kb int
	must(fmt.Sscan(line, &kb))
	return kb / 1000
}

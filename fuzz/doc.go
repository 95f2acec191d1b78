// Package fuzz holds stet's fuzz targets and the tests of its limits. It exports
// nothing.
//
// Each target is seeded from the golden cases, and judges the engine by an oracle
// that shares no code with it. "go test" replays the seeds and the past findings
// in testdata/fuzz; the command in campaign looks for new ones, and the one in
// plant shows that the oracles can fail. See docs/fuzzing.md.
package fuzz

package conformance

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

//go:embed testdata/core testdata/extended testdata/editor testdata/rules
var golden embed.FS

// The profiles of the embedded suite.
const (
	Core      = "core"     // the eight tools that the reference defines
	Extended  = "extended" // what stet adds to them
	AnyEditor = "editor"   // the eight tools in any ProseMirror or Tiptap editor
)

// Profiles returns the names of the embedded suite's profiles.
func Profiles() []string { return []string{Core, Extended, AnyEditor} }

// Suite returns the embedded cases of the given profiles, or of all if none
// is given.
func Suite(profiles ...string) ([]Case, error) {
	if len(profiles) == 0 {
		profiles = Profiles()
	}
	var all []Case
	for _, profile := range profiles {
		if !slices.Contains(Profiles(), profile) {
			return nil, fmt.Errorf("unknown profile %q: use one of %s", profile, strings.Join(Profiles(), ", "))
		}
		cases, err := loadTree(golden, "testdata/"+profile, "")
		if err != nil {
			return nil, err
		}
		all = append(all, cases...)
	}
	return all, nil
}

// A Rule is one statement of the contract.
type Rule struct {
	ID   string `json:"id"`
	Text string `json:"text"`

	// Faults are the kinds of fault by which the reference breaks the rule.
	Faults []string `json:"faults"`
}

// Rules returns the rules that the embedded cases show, topic by topic.
func Rules() ([]Rule, error) {
	files, err := fs.Glob(golden, "testdata/rules/*.json")
	if err != nil {
		return nil, err
	}
	var all []Rule
	for _, name := range files {
		data, err := golden.ReadFile(name)
		if err != nil {
			return nil, err
		}
		var rules []Rule
		if err := json.Unmarshal(data, &rules); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, rules...)
	}
	return all, nil
}

package conformance

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
)

//go:embed testdata/core testdata/extended testdata/rules
var golden embed.FS

// The profiles of the embedded suite.
const (
	Core     = "core"     // the eight tools that the reference defines
	Extended = "extended" // what stet adds to them
)

// Suite returns the embedded cases of the given profiles, or of both if none
// is given.
func Suite(profiles ...string) ([]Case, error) {
	if len(profiles) == 0 {
		profiles = []string{Core, Extended}
	}
	var all []Case
	for _, profile := range profiles {
		if profile != Core && profile != Extended {
			return nil, fmt.Errorf("unknown profile %q: use %s or %s", profile, Core, Extended)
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

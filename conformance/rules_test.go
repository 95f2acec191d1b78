package conformance

import (
	"slices"
	"testing"
)

func TestRulesAndCasesAgree(t *testing.T) {
	rules, err := Rules()
	if err != nil {
		t.Fatal(err)
	}
	cases, err := Suite()
	if err != nil {
		t.Fatal(err)
	}
	byID := map[string]Rule{}
	for _, rule := range rules {
		if _, taken := byID[rule.ID]; taken || rule.ID == "" || rule.Text == "" {
			t.Errorf("rule %q needs an ID of its own and a text", rule.ID)
		}
		byID[rule.ID] = rule
	}

	for _, c := range cases {
		if len(c.Rules) == 0 {
			t.Errorf("%s: %s shows no rule", c.place(), c.ID)
		}
		for _, id := range c.Rules {
			if _, ok := byID[id]; !ok {
				t.Errorf("%s: %s names the unknown rule %s", c.place(), c.ID, id)
			}
		}
		known := func(r Rule) bool { return slices.Contains(r.Faults, c.Departs) }
		if c.Departs != "" && !slices.ContainsFunc(rules, known) {
			t.Errorf("%s: %s departs by %s, which no rule lists", c.place(), c.ID, c.Departs)
		}
	}

	shown, departures := map[string]bool{}, map[string]bool{}
	for _, c := range cases {
		for _, id := range c.Rules {
			shown[id] = true
			departures[id+" "+c.Departs] = true
		}
	}
	for _, rule := range rules {
		if !shown[rule.ID] {
			t.Errorf("rule %s has no case", rule.ID)
		}
		for _, fault := range rule.Faults {
			if !departures[rule.ID+" "+fault] {
				t.Errorf("rule %s has no case for the fault %s", rule.ID, fault)
			}
		}
	}
}

func TestGoldenCasesCanFail(t *testing.T) {
	cases, err := Suite()
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, c := range cases {
		if c.ID == "" || seen[c.ID] {
			t.Errorf("%s: the id %q is missing or taken", c.place(), c.ID)
		}
		seen[c.ID] = true
		if c.Fault != "" {
			t.Errorf("%s: %s expects a fault; correct it and mark it with departs", c.place(), c.ID)
		}
		// The fake says ok to every call and does nothing.
		if RunCase(t.Context(), new(fake), c).Status == Passed {
			t.Errorf("%s: %s passes on an implementation that does nothing", c.place(), c.ID)
		}
	}
}

func TestEditorProfileNeedsOnlyASchema(t *testing.T) {
	cases, err := Suite(AnyEditor)
	if err != nil || len(cases) < 60 {
		t.Fatalf("got %d cases (error: %v)", len(cases), err)
	}
	for _, c := range cases {
		for _, editor := range c.Editors {
			if editor.Schema == nil || editor.Doc == nil {
				t.Errorf("%s: an editor lacks a schema or a doc", c.ID)
			}
		}
	}
}

func TestSuiteRejectsUnknownProfile(t *testing.T) {
	if _, err := Suite("rules"); err == nil {
		t.Error("got no error")
	}
}

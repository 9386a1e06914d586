//go:build linux

package main

import (
	"strings"
	"testing"
)

// Tests run with loopback up, which a new namespace never has.
func TestRefusesOutsideANewNamespace(t *testing.T) {
	if err := enterLoopback(); err == nil || !strings.Contains(err.Error(), "not a new network namespace") {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestAResumedRequestMustHoldTheEarlierTurnsInOrder(t *testing.T) {
	earlier := []turn{{prompt: "Q1", answer: "A1"}, {prompt: "Q2", answer: "A2"}}
	for request, whole := range map[string]bool{"Q1 A1 Q2 A2 Q3": true, "Q3": false, "Q1 Q2 A2 Q3": false, "Q2 A2 Q1 A1 Q3": false} {
		if err := remembers(request, earlier); (err == nil) != whole {
			t.Errorf("%q: got %v", request, err)
		}
	}
}

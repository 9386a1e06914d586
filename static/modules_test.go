package static

import (
	"regexp"
	"strings"
	"testing"
)

func TestEveryModuleIsJoinedAfterThoseThatItImports(t *testing.T) {
	if line := regexp.MustCompile(`(?m)^(import|export)\b.*`).FindString(Script.Text); line != "" {
		t.Errorf("joinModules does not know this form: %s", line)
	}
	for _, file := range glob("js/*.js") {
		module := `modules["` + strings.TrimPrefix(file, "js/") + `"]`
		made, firstNamed := strings.Index(Script.Text, module+" = "), strings.Index(Script.Text, module)
		if made < 0 {
			t.Errorf("nothing imports %s", file)
		} else if firstNamed < made {
			t.Errorf("%s is in a cycle of imports", file)
		}
	}
}

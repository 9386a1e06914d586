// Package process tells whether the process that wrote a status file is still running.
package process

import (
	"strings"

	"turnfold/replay/formats/reader"
)

// Runs says whether the process is running. That cannot be known of one in another container or on another system.
func Runs(p reader.Process) (runs, known bool) {
	if p.Domain != "" && !strings.HasPrefix(p.Domain, system) {
		return false, false
	}
	return find(p)
}

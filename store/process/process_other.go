//go:build !linux && !darwin && !windows

package process

import (
	"runtime"

	"turnfold/replay/formats/reader"
)

const system = runtime.GOOS

func find(reader.Process) (runs, known bool) { return false, false }

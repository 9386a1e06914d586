package process

import (
	"golang.org/x/sys/unix"

	"turnfold/replay/formats/reader"
)

const system = "darwin"

func find(p reader.Process) (runs, known bool) {
	found, err := unix.SysctlKinfoProcSlice("kern.proc.pid", p.ID)
	if err != nil || len(found) == 0 {
		return false, err == nil
	}
	return found[0].Proc.P_starttime.Nano()/1e6 <= p.StartedBy, p.StartedBy != 0
}

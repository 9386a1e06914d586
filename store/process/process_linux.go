package process

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"turnfold/replay/formats/reader"
)

const system = "linux"

// These count the fields of /proc/PID/stat that follow the program's name.
const stateField, startField = 0, 19

func find(p reader.Process) (runs, known bool) {
	namespace, err := os.Readlink("/proc/self/ns/pid")
	machine, _ := os.ReadFile("/etc/machine-id") // many containers have none
	if err != nil || p.Domain != "" && !strings.HasSuffix(p.Domain, strings.TrimSpace(string(machine))+":"+namespace) {
		return false, false
	}
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(p.ID) + "/stat")
	if err != nil {
		return false, errors.Is(err, fs.ErrNotExist)
	}
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) <= startField {
		return false, false
	}
	if fields[stateField] == "Z" {
		return false, true
	}
	// Without its start, this could be any process that has been given the number since.
	return fields[startField] == p.Ticks, p.Ticks != ""
}

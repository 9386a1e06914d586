package process

import (
	"errors"

	"golang.org/x/sys/windows"

	"turnfold/replay/formats/reader"
)

const system = "win32"

func find(p reader.Process) (runs, known bool) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(p.ID))
	if err != nil {
		return false, errors.Is(err, windows.ERROR_INVALID_PARAMETER)
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	if event, err := windows.WaitForSingleObject(handle, 0); err == nil && event == windows.WAIT_OBJECT_0 {
		return false, true
	}
	var created, exited, kernel, user windows.Filetime
	if err := windows.GetProcessTimes(handle, &created, &exited, &kernel, &user); err != nil {
		return false, false
	}
	return created.Nanoseconds()/1e6 <= p.StartedBy, p.StartedBy != 0
}

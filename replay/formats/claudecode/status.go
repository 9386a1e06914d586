package claudecode

import (
	"io"
	"io/fs"
	"path/filepath"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const maxStatusFile = 64 << 10

var activities = map[string]replay.Activity{"busy": replay.Busy, "waiting": replay.Blocked, "idle": replay.Idle, "shell": replay.Idle}

// statuses reads the file that each process keeps while it runs, and leaves behind if it is killed.
func statuses(env reader.Env) []reader.Status {
	var found []reader.Status
	for _, path := range reader.Glob(env.Disk, filepath.Join(home(env), "sessions"), "[0-9]*.json") {
		fields := reader.Split(statusFile(env.Disk, path))
		status := reader.Status{
			Agent: Agent, ID: fields.Text("sessionId"), Activity: activities[fields.Text("status")], At: fields.Get("statusUpdatedAt").Int(),
			Process: reader.Process{
				ID: int(fields.Get("pid").Int()), StartedBy: fields.Get("startedAt").Int(),
				Ticks: fields.Text("procStart"), Domain: fields.Text("pidDomain"),
			},
		}
		if fields.Text("waitingFor") == "dialog open" {
			// The user opened it, and the agent may be at work behind it.
			status.Activity = ""
		}
		if status.ID != "" && status.Process.ID > 0 {
			found = append(found, status)
		}
	}
	return found
}

// statusFile gives nothing for a file that is being rewritten.
func statusFile(disk fs.FS, path string) gjson.Result {
	file, err := disk.Open(path)
	if err != nil {
		return gjson.Result{}
	}
	defer func() { _ = file.Close() }()
	content, _ := io.ReadAll(io.LimitReader(file, maxStatusFile))
	if !gjson.ValidBytes(content) {
		return gjson.Result{}
	}
	return gjson.ParseBytes(content)
}

package copilot

import "turnfold/replay/formats/reader"

// Format claims no file yet.
var Format = reader.Format{Name: "copilot"}

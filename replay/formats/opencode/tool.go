package opencode

import (
	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var tools = reader.Shapes{
	"bash":        {Kind: replay.ToolRun, Target: "command", Purpose: "description"},
	"read":        {Kind: replay.ToolRead, Target: "filePath"},
	"edit":        {Kind: replay.ToolEdit, Target: "filePath"},
	"write":       {Kind: replay.ToolEdit, Target: "filePath"},
	"multiedit":   {Kind: replay.ToolEdit, Target: "filePath"},
	"apply_patch": {Kind: replay.ToolEdit},
	"patch":       {Kind: replay.ToolEdit},
	"grep":        {Kind: replay.ToolSearch, Target: "pattern"},
	"glob":        {Kind: replay.ToolSearch, Target: "pattern"},
	"list":        {Kind: replay.ToolSearch, Target: "path"},
	"webfetch":    {Kind: replay.ToolWeb, Target: "url"},
	"websearch":   {Kind: replay.ToolWeb, Target: "query"},
	"codesearch":  {Kind: replay.ToolWeb, Target: "query"},
	"task":        {Kind: replay.ToolSubagent, Target: "description", Purpose: "subagent_type", Body: "prompt"},
	"question":    {Kind: replay.ToolQuestion},
	"todowrite":   {Kind: replay.ToolTodo},
	"todoread":    {Kind: replay.ToolTodo},
	"plan_exit":   {Kind: replay.ToolPlan},
	"skill":       {Target: "name"},
	"invalid":     {Target: "tool"},
}

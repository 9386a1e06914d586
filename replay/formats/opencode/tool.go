package opencode

import (
	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var tools = reader.Shapes{
	"bash":        {Kind: replay.ToolRun, Target: "command", Purpose: "description"},
	"shell":       {Kind: replay.ToolRun, Target: "command", Purpose: "description"},
	"read":        {Kind: replay.ToolRead, Target: "filePath path"},
	"edit":        {Kind: replay.ToolEdit, Target: "filePath path"},
	"write":       {Kind: replay.ToolEdit, Target: "filePath path"},
	"multiedit":   {Kind: replay.ToolEdit, Target: "filePath path"},
	"apply_patch": {Kind: replay.ToolEdit},
	"patch":       {Kind: replay.ToolEdit},
	"grep":        {Kind: replay.ToolSearch, Target: "pattern"},
	"glob":        {Kind: replay.ToolSearch, Target: "pattern"},
	"list":        {Kind: replay.ToolSearch, Target: "path"},
	"webfetch":    {Kind: replay.ToolWeb, Target: "url"},
	"websearch":   {Kind: replay.ToolWeb, Target: "query"},
	"codesearch":  {Kind: replay.ToolWeb, Target: "query"},
	"task":        {Kind: replay.ToolSubagent, Target: "description", Purpose: "subagent_type", Body: "prompt"},
	"subagent":    {Kind: replay.ToolSubagent, Target: "description", Purpose: "agent", Body: "prompt", Skip: "background"},
	"question":    {Kind: replay.ToolQuestion},
	"todowrite":   {Kind: replay.ToolTodo},
	"todoread":    {Kind: replay.ToolTodo},
	"plan_exit":   {Kind: replay.ToolPlan},
	"skill":       {Target: "name id"},
	"invalid":     {Target: "tool"},
}

package formats

import "github.com/tidwall/gjson"

// BaseOf returns what the format's Base says of a file, or "" for one that stands alone or cannot be read.
func BaseOf(format string, file File) string {
	known := named(format)
	if known == nil || known.Base == nil {
		return ""
	}
	source, err := Open(file)
	if err != nil {
		return ""
	}
	defer source.Close()
	first, _, _ := source.nextLine()
	return known.Base(gjson.ParseBytes(first))
}

package static

import (
	"fmt"
	"strconv"
)

// CountIcon is the tab's icon while some sessions need their user. The count fills it, since it is shown 16 pixels wide.
func CountIcon(count int) string {
	text := strconv.Itoa(count)
	if count > 9 {
		text = "9+"
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="#f0a830"/>`+
		`<text x="16" y="24.5" text-anchor="middle" font-family="sans-serif" font-size="23" font-weight="700" fill="#1d1d20">`+
		`%s</text></svg>`, text)
}

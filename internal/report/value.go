package report

import (
	"fmt"
	"strings"
)

// ValueText writes a value of config or meta for people: text as it is, and anything else as JSON.
func ValueText(value any) string {
	if text, ok := value.(string); ok && text != "" {
		return text
	}
	var text strings.Builder
	if err := WriteJSON(&text, value, true); err != nil {
		// JSON has no infinity.
		return fmt.Sprint(value)
	}
	return strings.TrimSpace(text.String())
}

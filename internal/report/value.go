package report

import (
	"encoding/json"
	"fmt"
	"strings"
)

// ValueText writes a value of config or meta for people: text as it is, and anything else as JSON.
func ValueText(value any) string {
	if text, ok := value.(string); ok && text != "" {
		return text
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		// JSON has no infinity.
		return fmt.Sprint(value)
	}
	return strings.TrimSpace(text.String())
}

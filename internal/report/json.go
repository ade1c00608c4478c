package report

import (
	"encoding/json"
	"io"
)

// WriteJSON writes a value indented, or on one line. It leaves < and & as they are.
func WriteJSON(w io.Writer, value any, compact bool) error {
	encoder := json.NewEncoder(w)
	if encoder.SetEscapeHTML(false); !compact {
		encoder.SetIndent("", "  ")
	}
	return encoder.Encode(value)
}

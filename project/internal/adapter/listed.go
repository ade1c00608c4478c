package adapter

import (
	"strings"

	"headwater/lineage/datatype"
	"headwater/project/internal/manifest"
	"headwater/resolve"
)

// ListColumns lists each of a node's documented columns once. A struct's field stands for its column.
func ListColumns(documented []manifest.Column, read func(string) *datatype.Type) []resolve.Declared {
	columns := make([]resolve.Declared, 0, len(documented))
	seen := make(map[string]bool, len(documented))
	for _, c := range documented {
		name := strings.Trim(c.Name, "\"`")
		column := resolve.Declared{Name: name, Type: read(c.DataType), Exact: c.Quoted || name != c.Name}
		if top, _, nested := strings.Cut(name, "."); nested && !column.Exact {
			column = resolve.Declared{Name: top}
		}
		if key := strings.ToLower(column.Name); !seen[key] {
			seen[key] = true
			columns = append(columns, column)
		}
	}
	return columns
}

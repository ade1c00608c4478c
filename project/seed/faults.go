package seed

import (
	"encoding/csv"
	"slices"
	"strings"
)

// Fault is a row that dbt cannot load.
type Fault struct {
	Line int
	// Column is the place of a cell that is no number, or -1 where the row has more values than the header.
	Column int
}

// notNumbers are the cells with no digit that some warehouse takes for a number.
var notNumbers = []string{"", "null", "nan", "inf", "infinity"}

// FirstFault gives nil if there is none in the first MaxInferred bytes, or before quotes that can be read in two ways. Numeric are the places of the columns of numbers.
func (f File) FirstFault(numeric []int) (fault *Fault) {
	_ = f.read(func(reader *csv.Reader, text *lines) {
		for width := -1; fault == nil && reader.InputOffset() <= MaxInferred; {
			text.sinceRow = 0
			record, err := reader.Read()
			if err != nil {
				return
			}
			line, _ := reader.FieldPos(0)
			at := slices.IndexFunc(numeric, func(i int) bool { return i < len(record) && !mayBeNumber(record[i]) })
			switch {
			case width < 0:
				width = len(record)
			case len(record) > width:
				fault = &Fault{line, -1}
			case at >= 0:
				fault = &Fault{line, numeric[at]}
			}
		}
	})
	return fault
}

func mayBeNumber(cell string) bool {
	return strings.ContainsAny(cell, "0123456789") || slices.Contains(notNumbers, strings.ToLower(strings.Trim(cell, " \t+-")))
}

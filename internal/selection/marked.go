package selection

import (
	"fmt"
	"strings"

	"headwater/internal/marks"
	"headwater/lineage"
)

// FindFields is FindField, but tag:NAME and meta:KEY give every column that has that mark.
func FindFields(g *lineage.Graph, name string) ([]lineage.FieldID, error) {
	method, mark, _ := strings.Cut(name, ":")
	if method != "tag" && method != "meta" {
		found, err := FindField(g, name)
		return []lineage.FieldID{found}, err
	}
	all := marks.In(g)
	if found := all.Declared(mark); found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("no column has the mark %q%s", mark, didYouMean(mark, all.Names()))
}

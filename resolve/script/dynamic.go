package script

import (
	"fmt"
	"regexp"
	"strings"

	"headwater/lineage"
)

// addsColumn matches the pieces of a string that make an ALTER TABLE ... ADD, up to the column's name.
var addsColumn = regexp.MustCompile(`(?i)'\s*alter\s+table\b[^;]*?\badd\s+(?:column\s+)?(?:if\s+not\s+exists\s+)?["\[\x60]?(\w+)`)

// noteDynamic lists the columns that the script seems to add to tables which are only named at run time.
func (p *planner) noteDynamic() {
	if p.script.dynamic {
		return
	}
	p.script.dynamic = true
	for _, match := range addsColumn.FindAllStringSubmatch(p.script.SQL, -1) {
		p.adders[strings.ToLower(match[1])] = p.script
	}
}

// addedAtRunTime gives an excuse for each missing column that such a script may add.
func (b *batch) addedAtRunTime(diagnostics []lineage.Diagnostic) (found []excuse) {
	for _, d := range diagnostics {
		missing := strings.ToLower(d.Subject)
		if adder := b.adders[missing]; adder != nil && d.Code == lineage.CodeUnknownColumn {
			hint := fmt.Sprintf("%s puts together an ALTER TABLE that may add it", adder.Path)
			found = append(found, excuse{"a statement that is built at run time adds a column", hint, func(name string) bool { return name == missing }})
		}
	}
	return found
}

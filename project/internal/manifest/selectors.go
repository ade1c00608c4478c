package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"path"

	"headwater/lineage"
	"headwater/project/files"
	"headwater/template"
	"headwater/template/dbt"
	"headwater/template/yamlvalue"
)

const selectorsFile = "selectors.yml"

// readSelectors reads the root project's named selectors. A fault there does not stop a scan.
func (l *loader) readSelectors() {
	text, err := l.options.Files.Read(l.projects[0].child(selectorsFile).Disk)
	if err != nil {
		return
	}
	document, err := yamlvalue.Parse(text)
	l.selectors = &yamlFile{Path: selectorsFile, document: document}
	if broken, ok := errors.AsType[*yamlvalue.Error](err); ok {
		l.brokenSelectors = broken
		l.Choices.SelectorsFault = fmt.Sprintf("%s is not valid YAML: %v", selectorsFile, err)
		return
	}
	definitions := map[string]any{}
	for _, item := range asList(asDict(document.Value).Get("selectors")) {
		settled, holder := true, template.NewList(template.DeepCopy(asDict(item).Get("definition")))
		l.renderInPlace(l.selectors, holder, nil, func(snippet string, _ func() lineage.Place) (template.Value, error) {
			value, err := l.evaluateEarly(snippet)
			_, unknown := value.(dbt.Uncertain)
			settled = settled && err == nil && !unknown
			return value, nil
		})
		name := asText(asDict(item).Get("name"))
		if definitions[name] = nil; settled {
			definitions[name] = dbt.Actual(holder.Items[0])
		}
	}
	l.Choices.SetSelectors(definitions)
}

// BuiltCatalog is where dbt docs generate puts the root project's catalog.json.
func (m *Manifest) BuiltCatalog() files.File {
	root := m.projects[0]
	return root.child(path.Join(cmp.Or(asText(root.file.top.Get("target-path")), "target"), "catalog.json"))
}

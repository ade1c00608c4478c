package diff

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/template/dbt"
)

// This file accounts for the edits to what dbt runs around a node's SQL: hooks, materializations and the like.

// unseenAround says why what dbt runs around a node's SQL may have changed, if it may.
func (c *comparison) unseenAround(was, n *lineage.Node) string {
	if n.Resource == nil || was.Resource == nil || c.isOtherTarget {
		return ""
	}
	if cause := aroundAny(n, c.edits.leading); cause != "" {
		return cause + " changed, or something that it uses"
	}
	if name := c.editedOverride(); name != "" && isBuilt(n) {
		return name + " changed, which dbt itself may call in building it"
	}
	if !sameMeta(was.Resource, n.Resource) {
		if c.edits.readingMeta == nil {
			c.edits.readingMeta = c.head.defined.leadingTo("meta", "meta_get")
		}
		if cause := aroundAny(n, c.edits.readingMeta); cause != "" {
			return "its meta changed, which " + cause + " may read"
		}
	}
	return ""
}

// aroundAny names the first thing that dbt runs for a node which is among some macros, or mentions one.
func aroundAny(n *lineage.Node, names map[string]bool) string {
	if len(names) == 0 {
		return ""
	}
	config := n.Resource.ActualConfig()
	if test := genericTest(n); test != nil {
		if names["test_"+test.Name[strings.LastIndexByte(test.Name, '.')+1:]] {
			return "the test's macro"
		}
		if mentionsAny(strings.Join(test.Templates, " "), names) {
			return "a macro in its arguments"
		}
	}
	switch {
	case names[materializationName(n.Materialized())]:
		return "its materialization"
	case names[fmt.Sprintf("get_incremental_%v_sql", config["incremental_strategy"])], names[fmt.Sprintf("snapshot_%v_strategy", config["strategy"])]:
		return "its strategy"
	}
	for _, setting := range slices.Sorted(maps.Keys(config)) {
		if !slices.Contains(ignoredSettings, setting) && mentionsAny(texts(config[setting]), names) {
			return "a macro in its " + setting
		}
	}
	return ""
}

// texts joins the strings in a setting.
func texts(value any) (joined string) {
	switch value := value.(type) {
	case string:
		return value + "\n"
	case []any:
		for _, item := range value {
			joined += texts(item)
		}
	case map[string]any:
		for _, item := range value {
			joined += texts(item)
		}
	}
	return joined
}

func sameMeta(a, b *lineage.Resource) bool {
	ofColumns := func(r *lineage.Resource) map[string]any {
		meta := map[string]any{}
		for _, column := range r.Documented {
			if len(column.Meta) > 0 {
				meta[column.Name] = column.Meta
			}
		}
		return meta
	}
	return a == b || reflect.DeepEqual(a.Meta, b.Meta) && reflect.DeepEqual(ofColumns(a), ofColumns(b))
}

func isBuilt(n *lineage.Node) bool {
	return n.Kind.IsReferable() && n.Materialized() != "ephemeral"
}

// editedOverride names a macro that takes the place of one which dbt calls in building nodes, if an edit leads to one.
func (c *comparison) editedOverride() string {
	if c.override == nil {
		c.override = new("")
		for _, name := range slices.Sorted(maps.Keys(c.edits.leading)) {
			if dbt.BuildsWith(name) && len(c.head.defined.macros[name])+len(c.base.defined.macros[name]) > 0 {
				*c.override = name
			}
		}
	}
	return *c.override
}

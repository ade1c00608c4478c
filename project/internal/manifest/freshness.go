package manifest

import (
	"cmp"

	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

// sourceInfo says what a table has from its source, and how fresh it should be.
func (l *loader) sourceInfo(n *Node) *lineage.SourceInfo {
	// These are from weakest to strongest.
	levels := []*template.Dict{n.source.Dict, asDict(n.source.Get("config")), n.entry.Dict, asDict(n.entry.Get("config"))}
	if patch := n.entry.patch; patch != nil {
		levels = append(levels, patch.Dict, asDict(patch.Get("config")))
	}
	freshness := mergeFreshness(levels)
	if freshness != nil && freshness.Len() == 0 {
		freshness = asDict(n.Config.Get("freshness"))
	}
	info := &lineage.SourceInfo{
		Name: n.SourceName, Loader: dbt.Shown(n.source.Get("loader")), Filter: dbt.Shown(freshness.Get("filter")),
		WarnAfter: age(asDict(freshness.Get("warn_after"))), ErrorAfter: age(asDict(freshness.Get("error_after"))),
	}
	info.Description, _ = l.renderDescription(asText(n.source.Get("description")), n.source.in.home)
	for _, level := range append([]*template.Dict{n.Config}, levels...) {
		// A table sets the field to null to go by the warehouse's own record.
		if _, isSet := level.Lookup("loaded_at_field"); isSet || level.Get("loaded_at_query") != nil {
			info.LoadedAt = dbt.Shown(first(level, "loaded_at_query", "loaded_at_field"))
		}
	}
	return info
}

// mergeFreshness merges as dbt does: threshold by threshold, where a null takes away what weaker levels set. It gives nil if that is all.
func mergeFreshness(levels []*template.Dict) *template.Dict {
	merged := template.NewDict()
	for _, level := range levels {
		if value, isSet := level.Lookup("freshness"); isSet && value == nil {
			merged = nil
		} else if own := asDict(value); own.Len() > 0 {
			merged = cmp.Or(merged, template.NewDict())
			merged.Update(own)
		}
	}
	return merged
}

func age(threshold *template.Dict) string {
	count, period := dbt.Shown(threshold.Get("count")), dbt.Shown(threshold.Get("period"))
	switch {
	case count == "" || period == "":
		return ""
	case count == "1":
		return "1 " + period
	}
	return count + " " + period + "s"
}

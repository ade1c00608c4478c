package content

import (
	"cmp"
	"maps"
	"slices"

	"headwater/internal/marks"
	"headwater/internal/policy"
	"headwater/internal/report"
	"headwater/lineage"
)

// Mark is a tag, or one entry of meta.
type Mark struct {
	// Name is the tag or the key. Value is empty for a tag.
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
}

// String gives a tag as it is, and an entry of meta as "key: value".
func (m Mark) String() string {
	if m.Value == "" {
		return m.Name
	}
	return m.Name + ": " + m.Value
}

// MarksIn lists the tags of some notes, and then their meta.
func MarksIn(notes lineage.Notes) []Mark {
	var all []Mark
	for _, tag := range notes.Tags {
		all = append(all, Mark{Name: tag})
	}
	for _, key := range slices.Sorted(maps.Keys(notes.Meta)) {
		all = append(all, Mark{key, report.ValueText(notes.Meta[key])})
	}
	return all
}

// Carried is a mark that is not a column's own, with the ancestors that have it and whose data the column holds.
type Carried struct {
	Name string
	From []marks.Ancestor
}

// byMark gives the sure ancestors of each mark first.
func byMark(ancestors []marks.Ancestor) []Carried {
	from := map[string][]marks.Ancestor{}
	for _, unsure := range []bool{false, true} {
		for _, ancestor := range ancestors {
			for _, name := range ancestor.Marks {
				if ancestor.Unsure == unsure {
					from[name] = append(from[name], ancestor)
				}
			}
		}
	}
	var carried []Carried
	for _, name := range slices.Sorted(maps.Keys(from)) {
		carried = append(carried, Carried{name, from[name]})
	}
	return carried
}

// Reach says where a tag or a key of meta is written, and where the data of those columns goes.
type Reach struct {
	Name string
	// Bearers are the nodes, columns and fields that have it, and Carriers the columns that hold marked data.
	Bearers  []Bearer
	Carriers []Carrier
	// MayHold are the pages that may hold such data in columns which no edge shows.
	MayHold []*Page
	// Policies are those of headwater.yml on it, with the breaches in nodes that have pages.
	Policies []policy.Verdict
}

// Bearer is something that a mark is written on. Its Column is empty for a node, and its Value for a tag.
type Bearer struct {
	lineage.FieldID
	Value string
}

// Carrier is a column that holds the data of some marked ancestors.
type Carrier struct {
	lineage.ColumnID
	From []marks.Ancestor
}

// followMarks gives the pages' columns what they carry, and lists each mark's reach. It follows them as trace and the policies do.
func (docs *Documentation) followMarks(whole *lineage.Graph) {
	all, reaches := marks.In(whole), map[string]*Reach{}
	reachOf := func(name string) *Reach {
		reaches[name] = cmp.Or(reaches[name], &Reach{Name: name})
		return reaches[name]
	}
	bear := func(id lineage.FieldID, notes lineage.Notes) {
		// A key that is false says that there is no such mark.
		set := marks.Of(&notes)
		for _, mark := range MarksIn(notes) {
			if slices.Contains(set, mark.Name) {
				reach := reachOf(mark.Name)
				reach.Bearers = append(reach.Bearers, Bearer{id, mark.Value})
			}
		}
	}
	carried := all.Carried()
	for _, p := range docs.Pages {
		bear(lineage.FieldID{ColumnID: lineage.ColumnID{Node: p.Node.ID}}, p.Notes)
		for i := range p.Columns {
			c := &p.Columns[i]
			id := lineage.ColumnID{Node: p.Node.ID, Column: c.Name}
			bear(lineage.FieldID{ColumnID: id}, c.Written)
			for _, field := range c.Described {
				bear(lineage.FieldID{ColumnID: id, Field: field.Name}, field.Notes)
			}
			c.Carried = byMark(carried[id])
			for _, mark := range c.Carried {
				reach := reachOf(mark.Name)
				reach.Carriers = append(reach.Carriers, Carrier{id, mark.From})
			}
		}
	}
	for name, holders := range holdersOf(all, carried) {
		reasons := all.MayHold(holders)
		for _, p := range docs.Pages {
			if reasons[p.Node.ID] != "" {
				reach := reachOf(name)
				reach.MayHold = append(reach.MayHold, p)
			}
		}
	}
	for _, v := range policy.Judge(whole) {
		v.Breaches = slices.DeleteFunc(v.Breaches, func(b policy.Breach) bool { return docs.Page(b.Node.ID) == nil })
		if reaches[v.Mark] != nil || len(v.Breaches) > 0 {
			reach := reachOf(v.Mark)
			reach.Policies = append(reach.Policies, v)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(reaches)) {
		docs.Marks = append(docs.Marks, reaches[name])
	}
}

// holdersOf lists, for each mark, the columns that have it or carry it, whether or not they have pages.
func holdersOf(all *marks.Marks, carried map[lineage.ColumnID][]marks.Ancestor) map[string][]*marks.Carrier {
	holders := map[string][]*marks.Carrier{}
	for _, name := range all.Names() {
		for _, id := range all.Marked(name) {
			holders[name] = append(holders[name], &marks.Carrier{FieldID: id})
		}
	}
	for id, ancestors := range carried {
		for _, mark := range byMark(ancestors) {
			holders[mark.Name] = append(holders[mark.Name], &marks.Carrier{FieldID: lineage.FieldID{ColumnID: id}})
		}
	}
	return holders
}

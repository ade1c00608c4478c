package main

import (
	"cmp"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"headwater/internal/report/csvreport"
	"headwater/internal/report/diagram"
	"headwater/internal/report/jsonreport"
	"headwater/internal/report/openlineage"
	"headwater/internal/report/sqlflow"
	"headwater/internal/report/table"
	"headwater/lineage"
)

// format is one value of a scan's --format.
type format struct {
	name string
	// sets gives the kinds of result set that the format shows unasked, for a value of --view.
	sets func(view string) []lineage.SetKind
	// deliver writes the report and its diagnostics, and gives the verdict.
	deliver func(scanReport) error
}

// formats starts with the default.
var formats = []format{
	{"table", noSets, scanReport.table},
	{"json", noSets, scanReport.json},
	{"mermaid", diagramSets, scanReport.diagram},
	{"dot", diagramSets, scanReport.diagram},
	{"csv", noSets, scanReport.csv},
	{"xml", xmlSets, scanReport.xml},
	{"openlineage", noSets, scanReport.openLineage},
	{htmlFormat, siteSets, scanReport.html},
}

func formatNames() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

func formatNamed(name string) format { return formats[slices.Index(formatNames(), name)] }

func noSets(string) []lineage.SetKind { return nil }

func diagramSets(view string) []lineage.SetKind {
	if view == columnView {
		return []lineage.SetKind{lineage.CTESet}
	}
	return nil
}

func xmlSets(string) []lineage.SetKind {
	return slices.DeleteFunc(slices.Clone(lineage.SetKinds), func(kind lineage.SetKind) bool { return kind == lineage.ConstantSet })
}

func (r scanReport) table() error {
	options := table.Options{Screen: r.output.screen(r.cmd), Columns: r.view != tableView, Types: r.types, Shown: r.shown}
	body := func(w io.Writer) error { return table.Write(w, r.graph, options) }
	if r.view == "" && r.shown == nil && !r.types {
		if options.Overview = !r.selection.asks() && r.graph.Named == nil && table.IsLarge(r.graph); options.Overview {
			r.output.brief = !r.output.allDiagnostics
			body = func(w io.Writer) error { return table.WriteOverview(w, r.graph, options.Screen, scanArguments(r.cmd)) }
		} else {
			options = options.Abridged(r.graph)
		}
	}
	totals := func(w io.Writer) error { return table.WriteTotals(w, r.graph, options) }
	if !r.output.toStdout() {
		return r.output.deliver(r.cmd, r.graph, func(w io.Writer) error { return cmp.Or(body(w), totals(w)) })
	}
	// Where both streams reach one screen, the totals are still the last line.
	if err := r.output.write(r.cmd, body); err != nil {
		return err
	}
	r.output.printDiagnostics(r.cmd, r.graph)
	return cmp.Or(r.output.write(r.cmd, totals), verdict(r.graph.Diagnostics))
}

func (r scanReport) json() error {
	err := r.output.write(r.cmd, func(w io.Writer) error {
		return jsonreport.Write(w, r.graph, jsonreport.Options{Compact: r.compact, Shown: r.shown})
	})
	return cmp.Or(err, verdict(r.graph.Diagnostics))
}

func (r scanReport) diagram() error {
	d := diagram.Of(r.graph, diagram.Options{Columns: r.view == columnView, Shown: r.shown})
	return r.output.deliver(r.cmd, r.graph, diagramWriter(r.cmd, d, r.format))
}

func diagramWriter(cmd *cobra.Command, d *diagram.Diagram, language string) func(io.Writer) error {
	if language == "dot" {
		return d.WriteDOT
	}
	if excess := d.MermaidExcess(); excess != "" {
		warn(cmd, excess+"; narrow it, or use --format dot")
	}
	return d.WriteMermaid
}

func (r scanReport) csv() error {
	r.output.printSetup(r.cmd, r.graph)
	return r.output.deliver(r.cmd, r.graph, func(w io.Writer) error {
		return csvreport.Write(w, r.graph, csvreport.Options{Columns: r.view != tableView, Shown: r.shown})
	})
}

func (r scanReport) xml() error {
	return r.output.deliver(r.cmd, r.graph, func(w io.Writer) error { return sqlflow.Write(w, r.graph, r.shown) })
}

func (r scanReport) openLineage() error {
	return r.output.deliver(r.cmd, r.graph, func(w io.Writer) error {
		return openlineage.Write(w, r.graph, openlineage.Options{Namespace: r.namespace, JobNamespace: r.jobNamespace, EventTime: r.eventTime})
	})
}

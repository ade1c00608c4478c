package findings

import (
	"cmp"
	"io"
	"strings"

	"headwater/internal/report"
	"headwater/internal/report/diagtext"
	"headwater/internal/terminal"
	"headwater/lineage"
)

// mostInText is how many names a list holds on a terminal, unless all is asked for.
const mostInText = 20

// WriteText writes for a terminal. What breaks, and the summary, come last and so nearest to the prompt.
func (f Findings) WriteText(w io.Writer, options diagtext.Options) error {
	out := terminal.NewWriter(w, options.Screen)
	f.writeChanges(out, options.All)
	if err := diagtext.Write(w, f.Graph, options); err != nil {
		return err
	}
	f.writeBase(out)
	out.KeepWhole()
	out.Words("", terminal.Faint, report.Setup(f.Graph))
	out.End()
	f.writeSummary(out)
	return out.Err()
}

// WriteGravestFirst writes for a reader that may stop early: the summary, errors, changes and then warnings. It leaves the setup to the caller.
func (f Findings) WriteGravestFirst(w io.Writer, options diagtext.Options) error {
	out := terminal.NewWriter(w, options.Screen)
	f.writeSummary(out)
	f.writeBase(out)
	out.End()
	if err := diagtext.Write(w, f.Graph.WithDiagnostics(f.ofSeverity(lineage.Error)), options); err != nil {
		return err
	}
	f.writeChanges(out, options.All)
	return cmp.Or(out.Err(), diagtext.Write(w, f.Graph.WithDiagnostics(f.ofSeverity(lineage.Warning)), options))
}

func (f Findings) writeChanges(out *terminal.Writer, all bool) {
	if f.Diff == nil {
		return
	}
	o := outline{most: mostInText}
	if all {
		o = unabridged
	}
	writeEntries(out, "Changed", o.changes(f.Diff.Changes))
	writeEntries(out, "Unsure", f.unsureFiles())
	writeEntries(out, "Reached downstream", o.reached(f.Diff.Reached))
}

func (f Findings) writeBase(out *terminal.Writer) {
	if f.Diff == nil {
		return
	}
	for _, note := range f.Diff.Notes {
		out.Words("", terminal.Caution, note)
		out.End()
	}
	out.Words("", terminal.Faint, f.Diff.against().String())
	out.End()
}

func (f Findings) writeSummary(out *terminal.Writer) {
	verdict, counts := f.summary()
	style := terminal.Strong
	if lineage.HasErrors(f.Graph.Diagnostics) {
		style = terminal.Alarm
	}
	out.Put(style, verdict)
	for _, count := range counts {
		out.Word(" ", terminal.Normal, "· "+count)
	}
	out.End()
}

func writeEntries(out *terminal.Writer, heading string, entries []entry) {
	if len(entries) == 0 {
		return
	}
	out.Put(terminal.Strong, heading)
	out.End()
	for _, e := range entries {
		writeLine(out, "  ", terminal.Accent, e.title)
		for _, detail := range e.details {
			writeLine(out, "      ", terminal.Normal, detail)
		}
	}
	out.End()
}

func writeLine(out *terminal.Writer, indent string, style terminal.Style, p phrase) {
	out.Put(terminal.Normal, indent)
	out.HangUnder(indent + strings.Repeat(" ", 2))
	out.Words("", style, p.String())
	out.End()
}

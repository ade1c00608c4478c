package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"headwater/internal/docs/content"
	"headwater/internal/docs/site"
	"headwater/internal/docs/wiki"
	"headwater/internal/report"
	"headwater/lineage"
	"headwater/project"
)

const (
	htmlFormat = "html"
	wikiFormat = "markdown"

	defaultSiteFile   = "headwater-docs.html"
	defaultWikiFolder = "headwater-docs"
	defaultPort       = 8580
)

func siteSets(string) []lineage.SetKind { return []lineage.SetKind{lineage.CTESet} }

func (r scanReport) html() error {
	return r.output.deliver(r.cmd, r.graph, site.New(content.New(r.whole, r.graph), r.shown).Write)
}

// docsFlags are those that docs and its subcommand share.
type docsFlags struct {
	scanFlags
	selection selectFlags
	output    outputFlags
}

func (f *docsFlags) register(cmd *cobra.Command) {
	f.scanFlags.register(cmd)
	f.selection.register(cmd)
	f.output.register(cmd)
}

// scan gives the whole graph, along which columns inherit, and the part of it that was chosen.
func (f *docsFlags) scan(cmd *cobra.Command, paths []string, shown report.Shown) (whole, chosen *lineage.Graph, err error) {
	options := f.options(cmd, paths)
	options.Detail, options.ResultSets = true, shown
	if whole, err = scan(cmd, options); err != nil {
		return nil, nil, err
	}
	chosen, err = f.selection.narrow(cmd, whole)
	return whole, chosen, err
}

// isDbtProject tells a project from model files that have none around them.
func isDbtProject(g *lineage.Graph) bool {
	root, found := project.Root(g.Root)
	return found && root == g.Root && g.Project != "" || g.Members != nil
}

type docsCommand struct {
	docsFlags
	view   viewFlags
	format string
	serve  bool
	port   int
}

func newDocsCommand() *cobra.Command {
	c := docsCommand{format: htmlFormat}
	cmd := &cobra.Command{
		Use:   "docs [PATH]...",
		Short: "Write or serve the documentation site",
		Long: `Docs writes one HTML file that opens from disk: every model with its columns, tests and SQL,
and a graph that follows any column from its sources to its exposures.`,
		Example: `  headwater docs                      write ` + defaultSiteFile + `
  headwater docs --serve              serve it on this machine, and refresh it on every save
  headwater docs -f markdown -o wiki  write a page for each model
  headwater docs inherit              print the YAML that passes descriptions downstream`,
		Args: cobra.ArbitraryArgs,
		RunE: c.run,
	}
	c.register(cmd)
	cmd.Flag("output").Usage = "write to this `PATH` instead of " + defaultSiteFile + " or the folder " + defaultWikiFolder + "; - is standard output"
	cmd.Flag("quiet").Usage = "print no warnings; the pages still have them"
	addChoice(cmd, &c.format, "format", "f", "what to write", htmlFormat, wikiFormat)
	cmd.Flags().BoolVar(&c.view.hideCTEs, "hide-ctes", false, "leave CTEs out of the site")
	cmd.Flags().BoolVar(&c.serve, "serve", false, "serve the site on 127.0.0.1, and refresh it when a file is saved")
	cmd.Flags().IntVar(&c.port, "port", defaultPort, "the `NUMBER` of the port to serve on; 0 is any that is free")
	cmd.AddCommand(newInheritCommand())
	return cmd
}

func (c *docsCommand) checkFlags(cmd *cobra.Command) error {
	switch {
	case c.serve && (c.format != htmlFormat || c.output.path != ""):
		return errors.New("--serve shows the site and writes nothing, so it takes neither --output nor another --format")
	case !c.serve && cmd.Flags().Changed("port"):
		return errors.New("--port needs --serve")
	case c.format == wikiFormat && c.output.path == "-":
		return errors.New("--format markdown writes several files, so --output must name a folder")
	}
	return nil
}

func (c *docsCommand) run(cmd *cobra.Command, paths []string) error {
	if err := c.checkFlags(cmd); err != nil {
		return usageError(cmd, err)
	}
	if c.serve {
		return c.runServer(cmd, paths)
	}
	whole, chosen, err := c.scan(cmd, paths, c.shown())
	if err != nil {
		return err
	}
	b := content.New(whole, chosen)
	if c.format == wikiFormat {
		c.output.path = cmp.Or(c.output.path, defaultWikiFolder)
		err = wiki.Save(cmd.Context(), c.output.path, wiki.Files(b))
	} else {
		c.output.path = cmp.Or(c.output.path, defaultSiteFile)
		err = c.output.write(cmd, site.New(b, c.shown()).Write)
	}
	if err != nil {
		return err
	}
	c.output.printDiagnostics(cmd, chosen)
	if !c.output.toStdout() {
		c.output.tell(cmd, "Wrote %s to %s", report.Count(len(b.Pages), "page"), c.output.path)
	}
	return verdict(chosen.Diagnostics)
}

func (c *docsCommand) shown() report.Shown {
	if c.format == wikiFormat {
		return nil
	}
	return c.view.shown(siteSets("")...)
}

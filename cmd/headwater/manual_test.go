package main

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"headwater/internal/check"
	"headwater/lineage"
)

var (
	// session is a command in the example project, with all that it prints.
	session      = regexp.MustCompile("(?ms)^```console\n\\$ headwater ?([^\n]*)\n(.*?)^```$")
	markdownLink = regexp.MustCompile(`\]\(([^):]*?)(?:#([^)]*))?\)`)
	fencedCode   = regexp.MustCompile("(?ms)^```.*?^```$")
	pageHeading  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	ruleHeading  = regexp.MustCompile(`(?m)^### (\S+)$`)
	ruleExample  = regexp.MustCompile("(?ms)^```\n(.*?)^```\n\n> `([^\n]*)`$")
	notInAnchor  = regexp.MustCompile(`[^\w -]`)
)

// manualPages gives the text of each, by its path.
func manualPages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md", "../../CHANGELOG.md") {
		pages[path] = readText(t, path)
	}
	return pages
}

func TestTheManualShowsWhatCommandsPrint(t *testing.T) {
	pages, ran := manualPages(t), 0
	t.Chdir("../../fixtures/example")
	for path, text := range pages {
		for _, shown := range session.FindAllStringSubmatch(text, -1) {
			ran++
			if got := headwater(t, splitWords(shown[1])...).stdout; got != shown[2] {
				t.Errorf("%s: headwater %s prints\n%s", path, shown[1], got)
			}
		}
	}
	if ran == 0 {
		t.Error("the manual shows no command")
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	for path, text := range manualPages(t) {
		for _, link := range markdownLink.FindAllStringSubmatch(fencedCode.ReplaceAllString(text, ""), -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(link[1], filepath.Base(path)))
			if !exists(target) || link[2] != "" && !slices.Contains(anchorsIn(readText(t, target)), link[2]) {
				t.Errorf("%s: %s leads nowhere", path, link[0])
			}
		}
	}
}

// anchorsIn spells a page's headings as GitHub does in addresses.
func anchorsIn(page string) (anchors []string) {
	for _, heading := range pageHeading.FindAllStringSubmatch(page, -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}

// TestRulesPage runs each example of docs/rules.md, which must raise its rule with the usual severity and the message shown, and nothing else.
func TestRulesPage(t *testing.T) {
	page := readText(t, "../../docs/rules.md")
	var headings []string
	for _, heading := range ruleHeading.FindAllStringSubmatch(page, -1) {
		headings = append(headings, heading[1])
	}
	if !slices.Equal(headings, check.Codes()) {
		t.Fatalf("the page has %v, and the rules are %v", headings, check.Codes())
	}
	noExample := []lineage.Code{lineage.CodeUnreadable, lineage.CodeEncoding, lineage.CodeLimit, lineage.CodeInternal}
	for i, section := range ruleHeading.Split(page, -1)[1:] {
		rule, examples := check.Rules[i], ruleExample.FindAllStringSubmatch(section, -1)
		if len(examples) == 0 && !slices.Contains(noExample, rule.Code) {
			t.Errorf("%s has no example", rule.Code)
		}
		for _, example := range examples {
			t.Run(string(rule.Code), func(t *testing.T) { runExample(t, rule, txtar.Parse([]byte(example[1])), example[2]) })
		}
	}
}

func runExample(t *testing.T, rule check.Rule, example *txtar.Archive, message string) {
	head := string(example.Comment)
	if head == "" {
		example.Files = append(example.Files, txtar.File{Name: "dbt_project.yml", Data: []byte("name: library")})
	}
	enter(t, example.Files)
	result := &judged{outcome: headwater(t, append(caseArguments(t, cmp.Or(head, "args: check")), "--enable", string(rule.Code))...)}
	severity := strings.Replace(string(rule.Severity), string(check.Off), string(lineage.Warning), 1)
	if err := result.judge(severity + " " + string(rule.Code)); err != nil {
		t.Fatal(err)
	}
	if got := result.report.Diagnostics[0].Message; got != message {
		t.Errorf("its message is %q", got)
	}
	for _, d := range result.report.Diagnostics {
		if d.Code != rule.Code {
			t.Errorf("it also raises %v", d)
		}
	}
}

package check

import (
	"fmt"
	"slices"

	"headwater/lineage"
	"headwater/lineage/suggest"
)

// The codes that a check adds to those of a scan.
const (
	CodeContract           lineage.Code = "contract"
	CodePolicy             lineage.Code = "policy"
	CodeUndeclaredRef      lineage.Code = "undeclared-ref"
	CodeStaleDoc           lineage.Code = "stale-doc"
	CodeHardCodedTable     lineage.Code = "hard-coded-table"
	CodeStrandedTable      lineage.Code = "stranded-table"
	CodeUndocumentedModel  lineage.Code = "undocumented-model"
	CodeUndocumentedColumn lineage.Code = "undocumented-column"
	CodeUnreadColumn       lineage.Code = "unread-column"
)

// Off is the severity of a rule that reports nothing.
const Off lineage.Severity = "off"

// Rule is one code that a diagnostic can have.
type Rule struct {
	Code lineage.Code
	// Severity is the usual one. An error that rests on something unknown is reported as a warning.
	Severity lineage.Severity
	Summary  string
}

// Rules lists every code, in the order of docs/rules.md.
var Rules = []Rule{
	{lineage.CodeUnknownColumn, lineage.Error, "SQL, a test or a contract names a column that is not there"},
	{lineage.CodeAmbiguousColumn, lineage.Error, "A name could mean more than one column"},
	{lineage.CodeDuplicateColumn, lineage.Error, "A table would have two columns of one name"},
	{lineage.CodeColumnCount, lineage.Error, "Two lists of columns differ in length"},
	{lineage.CodeDuplicateCTE, lineage.Error, "One WITH clause uses a name twice"},
	{lineage.CodeTypeMismatch, lineage.Error, "No form of an operator, function, cast or union takes these types"},
	{lineage.CodeGrouping, lineage.Error, "A column is neither grouped nor aggregated, or an aggregate or window stands where it may not"},
	{CodeContract, lineage.Error, "A model has a column that its enforced contract lacks"},
	{CodePolicy, lineage.Error, "A marked column reaches a node that a policy keeps it out of"},
	{lineage.CodeUnknownRef, lineage.Error, "A ref or source names something missing or disabled"},
	{lineage.CodeAccess, lineage.Error, "A ref names a model that is private to a group or a package"},
	{CodeUndeclaredRef, lineage.Error, "dbt cannot see a ref when it parses the project"},
	{lineage.CodeCycle, lineage.Error, "A model depends on itself"},
	{lineage.CodeDuplicateNode, lineage.Error, "Two resources have one name"},
	{lineage.CodeSyntax, lineage.Error, "SQL cannot be parsed"},
	{lineage.CodeTemplate, lineage.Error, "Jinja cannot be parsed or rendered"},
	{lineage.CodeConfig, lineage.Error, "A YAML file or a setting is not valid"},
	{lineage.CodeUnreadable, lineage.Error, "A file cannot be read"},
	{lineage.CodeLimit, lineage.Error, "A file is past one of headwater's limits"},
	{lineage.CodeInternal, lineage.Error, "headwater itself failed on a file"},

	{lineage.CodeFanOut, lineage.Warning, "An aggregate counts a value once for each row that a join repeats it on"},
	{lineage.CodeUnknownFunction, lineage.Warning, "A name is no function's or type's, and is a slip away from a built-in's"},
	{CodeStaleDoc, lineage.Warning, "A documented column does not exist"},
	{CodeHardCodedTable, lineage.Warning, "SQL spells out a table that a model or a source stands for"},
	{lineage.CodeNeedsFullRefresh, lineage.Warning, "An existing table will not take a change"},
	{lineage.CodeBreakingContract, lineage.Warning, "A change breaks what a contracted, public or versioned model promised"},
	{lineage.CodeGrain, lineage.Warning, "A tested or declared key no longer follows from the SQL"},
	{CodeStrandedTable, lineage.Warning, "A change stops building a table that is still read by name"},
	{lineage.CodeEncoding, lineage.Warning, "A file is not UTF-8"},
	{lineage.CodeMissingVar, lineage.Warning, "A variable has no value"},
	{lineage.CodeMissingPackage, lineage.Warning, "A package is not installed"},
	{lineage.CodeUnknownMacro, lineage.Warning, "A macro is not defined"},
	{lineage.CodeNeedsWarehouse, lineage.Warning, "Only a warehouse could tell the answer"},
	{lineage.CodeOpenRelation, lineage.Warning, "The result depends on the columns of a table that nothing declares"},
	{lineage.CodeGuess, lineage.Warning, "A column could come from more than one undeclared table"},
	{lineage.CodeAmbiguousTable, lineage.Warning, "A name could mean more than one table"},
	{lineage.CodeDynamicSQL, lineage.Warning, "SQL is put together at run time, or a hook changes columns"},

	{CodeUndocumentedModel, Off, "A model has no description"},
	{CodeUndocumentedColumn, Off, "A model's column has no description"},
	{CodeUnreadColumn, Off, "Nothing downstream reads a column"},
}

// Codes lists the code of each rule.
func Codes() []string {
	codes := make([]string, len(Rules))
	for i, rule := range Rules {
		codes[i] = string(rule.Code)
	}
	return codes
}

// Lookup finds a rule by its code.
func Lookup(code lineage.Code) (Rule, error) {
	if at := slices.IndexFunc(Rules, func(rule Rule) bool { return rule.Code == code }); at >= 0 {
		return Rules[at], nil
	}
	if near := suggest.Nearest(string(code), Codes(), 1); near != nil {
		return Rule{}, fmt.Errorf("there is no rule %q; did you mean %s?", code, near[0])
	}
	return Rule{}, fmt.Errorf("there is no rule %q", code)
}

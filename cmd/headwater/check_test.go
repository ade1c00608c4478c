package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"headwater/internal/check"
	"headwater/lineage"
)

var (
	codeConst = regexp.MustCompile(`Code = "([a-z-]+)"`)
)

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEveryCodeHasARule(t *testing.T) {
	codes := codeConst.FindAllStringSubmatch(readText(t, "../../lineage/diagnostic.go"), -1)
	if len(codes) == 0 {
		t.Fatal("found no codes")
	}
	for _, code := range codes {
		if _, err := check.Lookup(lineage.Code(code[1])); err != nil {
			t.Error(err)
		}
	}
}

func TestCheckWritesTheReportOfAScan(t *testing.T) {
	t.Chdir("../../fixtures/example")
	if scanned, checked := headwater(t, "-f", "json"), headwater(t, "check", "-f", "json"); scanned != checked || checked.status != exitClean {
		t.Errorf("the scan gave %.300v, and the check %.300v", scanned, checked)
	}
}

func TestFilesSavedOnWindows(t *testing.T) {
	files := txtar.Parse([]byte(`-- dbt_project.yml --
name: library
-- headwater.yml --
rules:
  Undocumented-Model: Error
-- models/loans.sql --
-- headwater: ignore unknown-column
select lost from (select 1 as id) x
`)).Files
	for i, file := range files {
		files[i].Data = []byte("\uFEFF" + strings.ReplaceAll(string(file.Data), "\n", "\r\n"))
	}
	enter(t, files)
	expect(t, headwater(t, "check"), "prints error: loans has no description", "omits unknown-column")
}

// expect judges an outcome by lines such as a case's want holds.
func expect(t *testing.T, got outcome, wants ...string) {
	t.Helper()
	result := &judged{outcome: got}
	for _, want := range wants {
		if err := result.judge(want); err != nil {
			t.Errorf("want %s; %v", want, err)
		}
	}
}

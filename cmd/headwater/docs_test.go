package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"headwater/internal/docs/docstest"
	"headwater/internal/docs/site"
)

const documented = `
-- dbt_project.yml --
name: shop
-- models/schema.yml --
models:
  - name: first
    description: Holds <b>a | b</b>.
    columns:
      - {name: id, description: The *id*., tags: [key]}
-- models/first.sql --
select 1 as id, '{{ env_var("DBT_ENV_SECRET_KEY") }}' as salt
-- models/second.sql --
select id from {{ ref('first') }}
-- models/third.sql --
select id from {{ ref('second') }}
`

func fileText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// inflateSite gives all the data that a page carries.
func inflateSite(t *testing.T, page string) string {
	t.Helper()
	var data bytes.Buffer
	for _, block := range regexp.MustCompile(`id="\w+-\d+">([^<]*)`).FindAllStringSubmatch(page, -1) {
		r, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(block[1])))
		if err == nil {
			_, err = data.ReadFrom(r)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return data.String()
}

func TestDocsWritesOneFileWithNoSecretOrPath(t *testing.T) {
	enterText(t, documented)
	t.Setenv("DBT_ENV_SECRET_KEY", "hunter2")
	here, _ := os.Getwd()
	if got := headwater(t, "docs", here); got.status != exitClean || !strings.Contains(got.stderr, "Wrote 3 pages to headwater-docs.html") {
		t.Fatalf("%+v", got)
	}
	page := fileText(t, defaultSiteFile)
	if headwater(t, "--format", "html").stdout != page || headwater(t, "docs", "-o", "-").stdout != page {
		t.Error("the ways to ask for the site give different pages")
	}
	if data := inflateSite(t, page); !strings.Contains(data, "as salt") || strings.Contains(data, "hunter2") || strings.Contains(data, here) {
		t.Errorf("the page holds %s", data)
	}
}

func TestASelectionStillInheritsFromAfar(t *testing.T) {
	enterText(t, strings.Replace(documented, `{{ env_var("DBT_ENV_SECRET_KEY") }}`, "", 1))
	data := inflateSite(t, headwater(t, "--format", "html", "--select", "third").stdout)
	if !strings.Contains(data, "The <em>id</em>.") || strings.Contains(data, "salt") {
		t.Errorf("the page holds %s", data)
	}
	got := headwater(t, "docs", "inherit", "--select", "third")
	if want := "+  - name: third\n+    columns:\n+      - name: id\n+        description: The *id*.\n"; !strings.HasSuffix(got.stdout, want) || strings.Contains(got.stdout, "second") {
		t.Errorf("%+v", got)
	}
}

func TestInheritWritesOnlyWhenAsked(t *testing.T) {
	enterText(t, strings.ReplaceAll(strings.Replace(documented, `{{ env_var("DBT_ENV_SECRET_KEY") }}`, "", 1), "\n-- ", "\n-- dbt/"))
	before := fileText(t, "dbt/models/schema.yml")
	if got := headwater(t, "docs", "inherit", "dbt"); !strings.HasPrefix(got.stdout, "--- a/dbt/models/schema.yml\n") || fileText(t, "dbt/models/schema.yml") != before {
		t.Errorf("%+v", got)
	}
	for _, want := range []string{"Added 3 columns and 2 descriptions in 1 file.\n", "There is nothing to add.\n"} {
		if got := headwater(t, "docs", "inherit", "--write", "dbt"); got != (outcome{stderr: want}) {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}

func TestWikiKeepsToItsOwnFiles(t *testing.T) {
	enterText(t, documented+"-- wiki/Home.md --\nOurs.\n")
	headwater(t, "docs", "-f", "markdown", "-o", "wiki")
	for name, want := range map[string]string{
		"index.md":       `| [first](model.first.md) | Holds \<b\>a \| b\</b\>. |`,
		"model.first.md": "## Read by\n\n- [second](model.second.md)\n",
		"model.third.md": "| `id` |",
	} {
		if got := fileText(t, "wiki/"+name); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", name, want, got)
		}
	}
	if err := os.Remove("models/third.sql"); err != nil {
		t.Fatal(err)
	}
	headwater(t, "docs", "-f", "markdown", "-o", "wiki")
	if files, _ := filepath.Glob("wiki/*"); len(files) != 5 || fileText(t, "wiki/Home.md") != "Ours.\n" {
		t.Errorf("got %q", files)
	}
	docstest.Save(t, "wiki/index.md", "Ours too.\n")
	if got := headwater(t, "docs", "-f", "markdown", "-o", "wiki"); got.status != exitCannotRun || fileText(t, "wiki/index.md") != "Ours too.\n" {
		t.Errorf("%+v", got)
	}
}

func TestDocsRefusesWhatMakesNoSense(t *testing.T) {
	enterText(t, "-- a.sql --\nselect 1 as x\n")
	for args, want := range map[string]string{
		"docs a.sql --serve -o x":     "--serve shows the site",
		"docs a.sql --port 1":         "--port needs --serve",
		"docs --serve -":              "standard input",
		"docs a.sql -f markdown -o -": "must name a folder",
		"docs a.sql -o a.sql":         "will not overwrite",
		"docs inherit a.sql":          "no dbt_project.yml",
	} {
		if got := headwater(t, strings.Fields(args)...); got.status != exitCannotRun || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: %+v", args, got)
		}
	}
}

// startServer runs docs --serve until the test ends, and gives its address.
func startServer(t *testing.T, flags ...string) string {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	output, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer stdout.Close()
		status <- run(ctx, append([]string{"docs", "--serve", "--port", "0", "."}, flags...), strings.NewReader(""), stdout, io.Discard)
	}()
	t.Cleanup(func() {
		if stop(); <-status != exitClean {
			t.Error("the server did not end cleanly")
		}
	})
	line, _ := bufio.NewReader(output).ReadString('\n')
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(line)
	if address == "" {
		t.Fatalf("the server is not on the loopback address: %q", line)
	}
	return address
}

func fetch(t *testing.T, address, host string) (status int, body string) {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	request.Host = host
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func TestServerAnswersOnlyToLocalNames(t *testing.T) {
	enterText(t, documented)
	address := startServer(t)
	for host, want := range map[string]int{
		"": http.StatusOK, "LocalHost:9000": http.StatusOK, "[::1]:1": http.StatusOK,
		"other.example": http.StatusForbidden, "localhost.other.example:80": http.StatusForbidden, "127.0.0.1.other.example": http.StatusForbidden,
	} {
		for _, path := range []string{"", "status"} {
			if got, _ := fetch(t, address+path, host); got != want {
				t.Errorf("/%s for host %q: got %d, want %d", path, host, got, want)
			}
		}
	}
	if got, _ := fetch(t, address+"dbt_project.yml", ""); got != http.StatusNotFound {
		t.Errorf("a project's file got %d", got)
	}
}

func TestServerFollowsSavesAndOutlivesAFailedScan(t *testing.T) {
	const catalog = `{"nodes": {}, "sources": {}}`
	enterText(t, documented+"-- target/catalog.json --\n"+catalog)
	address := startServer(t, "--catalog", "target/catalog.json")
	await := func(column string, problem bool) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
			var status site.Status
			_, text := fetch(t, address+"status", "")
			_, page := fetch(t, address, "")
			if json.Unmarshal([]byte(text), &status) == nil && (status.Problem != "") == problem && strings.Contains(inflateSite(t, page), column) {
				return
			}
		}
		t.Fatalf("the page never had %s, with a problem: %v", column, problem)
	}
	if err := os.MkdirAll("models/new/deep", 0o755); err != nil {
		t.Fatal(err)
	}
	docstest.Save(t, "models/new/deep/fourth.sql", "select 1 as born")
	await("born", false)
	docstest.Save(t, "models/new/deep/fourth.sql", "select 1 as changed")
	await("changed", false)

	docstest.Save(t, "target/catalog.json", "{")
	await("changed", true)
	docstest.Save(t, "models/new/deep/fourth.sql", "select 1 as mended")
	docstest.Save(t, "target/catalog.json", catalog)
	await("mended", false)
}

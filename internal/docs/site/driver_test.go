package site_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// commands are those that may start each browser.
var commands = map[string][]string{"chromium": {"chromium"}, "firefox": {"firefox-esr", "firefox"}}

// browser is the one that the tests are now run in.
var browser *driver

// TestMain runs the tests once for each browser in HEADWATER_BROWSERS.
func TestMain(m *testing.M) {
	status := 0
	for name := range strings.SplitSeq(cmp.Or(os.Getenv("HEADWATER_BROWSERS"), "chromium,firefox"), ",") {
		browser = &driver{name: name}
		status = max(status, m.Run())
		if err := browser.stop(); err != nil {
			fmt.Fprintln(os.Stderr, name, err)
			status = 1
		}
	}
	os.Exit(status)
}

// driver talks to web/driver, which holds one browser.
type driver struct {
	name    string
	tabs    int
	process *exec.Cmd
	input   io.WriteCloser
	output  *json.Decoder
}

// find gives the browser's path, or says what is not installed.
func (d *driver) find() (string, error) {
	if _, err := os.Stat("web/node_modules/puppeteer-core"); err != nil {
		return "", errors.New("this needs npm ci in internal/docs/site/web")
	}
	for _, command := range commands[d.name] {
		if path, err := exec.LookPath(command); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not on the PATH", d.name)
}

func (d *driver) start(t testing.TB) {
	t.Helper()
	if d.process != nil {
		return
	}
	path, err := d.find()
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	process := exec.Command("node", "web/driver/driver.js", d.name, path)
	process.Stderr = os.Stderr
	input, inputErr := process.StdinPipe()
	output, outputErr := process.StdoutPipe()
	if err := errors.Join(err, inputErr, outputErr); err != nil {
		t.Fatal(err)
	}
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	d.process, d.input, d.output = process, input, json.NewDecoder(output)
}

func (d *driver) stop() error {
	if d.process == nil {
		return nil
	}
	return errors.Join(d.input.Close(), d.process.Wait())
}

// call does something in a tab, and decodes what comes of it into result, unless that is nil.
func (d *driver) call(tab int, action string, argument, result any) error {
	if err := json.NewEncoder(d.input).Encode([]any{tab, action, argument}); err != nil {
		return err
	}
	answer := struct {
		Value any
		Error string
	}{Value: result}
	if err := d.output.Decode(&answer); err != nil || answer.Error == "" {
		return err
	}
	return errors.New(answer.Error)
}

// Package seed reads a seed's CSV file as dbt does, a row at a time.
package seed

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"headwater/project/files"
)

// File is a seed's file.
type File struct {
	Files files.System
	// Path is absolute.
	Path      string
	Delimiter rune
}

// Delimiter gives the character that a seed's setting of that name stands for.
func Delimiter(setting string) rune {
	if setting == "" {
		return ','
	}
	delimiter, _ := utf8.DecodeRuneInString(strings.ReplaceAll(setting, `\t`, "\t"))
	return delimiter
}

// maxRowSize bounds what is held at once, as a quote that is never closed makes one row of all that follows.
const maxRowSize = 8 << 20

// ErrLongRow is the error for a row beyond that bound.
var ErrLongRow = fmt.Errorf("a row is longer than the limit of %d MB", maxRowSize>>20)

// Records yields the header and then each row, and stops after an error. The next record overwrites the list.
func (f File) Records() iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		err := f.read(func(reader *csv.Reader, text *lines) {
			for reader.LazyQuotes = true; ; {
				text.sinceRow = 0
				record, err := reader.Read()
				if errors.Is(err, io.EOF) || !yield(record, err) || err != nil {
					return
				}
			}
		})
		if err != nil {
			yield(nil, err)
		}
	}
}

// read opens the file for as long as use runs.
func (f File) read(use func(*csv.Reader, *lines)) error {
	opened, err := f.Files.Open(f.Path)
	if err != nil {
		return err
	}
	defer opened.Close()
	text := &lines{Reader: files.Decode(opened)}
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = f.Delimiter, -1, true
	use(reader, text)
	return nil
}

// lines turns every line end into a line feed: dbt also ends a line at a lone carriage return.
type lines struct {
	io.Reader
	afterReturn bool
	// sinceRow counts the bytes read since a row was last complete.
	sinceRow int
}

func (l *lines) Read(p []byte) (int, error) {
	if l.sinceRow > maxRowSize {
		return 0, ErrLongRow
	}
	read, err := l.Reader.Read(p)
	l.sinceRow += read
	if !l.afterReturn && bytes.IndexByte(p[:read], '\r') < 0 {
		return read, err
	}
	kept := p[:0]
	for _, b := range p[:read] {
		if b == '\r' {
			kept = append(kept, '\n')
		} else if b != '\n' || !l.afterReturn {
			kept = append(kept, b)
		}
		l.afterReturn = b == '\r'
	}
	return len(kept), err
}

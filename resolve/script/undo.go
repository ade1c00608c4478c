package script

import (
	"path"
	"slices"
	"strings"

	"headwater/resolve/syntax"
)

// dropUndoing takes out the statements that only roll a migration back, as they are no part of the schema's history.
func dropUndoing(scripts []*parsedScript) {
	paths := make(map[string]bool, len(scripts))
	for _, s := range scripts {
		paths[s.Path] = true
	}
	for _, s := range scripts {
		from, to := undoSection(s.SQL)
		if undone := undoneBy(s.Path); undone != "" && paths[undone] {
			from, to = 0, len(s.SQL)
		}
		if from == to {
			continue
		}
		undoes := func(at syntax.Span) bool { return from <= int(at.Start) && int(at.Start) <= to }
		s.parsed.Statements = slices.DeleteFunc(s.parsed.Statements, func(statement syntax.Statement) bool { return undoes(statement.Range()) })
		for i, fault := range s.parsed.Errors {
			if undoes(fault.Span) {
				s.parsed.Errors[i].Target = nil
			}
		}
	}
}

// undoneBy gives the path of the migration that a file of this path would roll back, or nothing.
func undoneBy(file string) string {
	folder, name := path.Split(file)
	if stem, isDown := strings.CutSuffix(name, "down.sql"); isDown {
		return folder + stem + "up.sql"
	}
	if rest, isFlyways := strings.CutPrefix(name, "U"); isFlyways && strings.Contains(rest, "__") {
		return folder + "V" + rest
	}
	return ""
}

// sectionMarks are the comments by which goose, dbmate and sql-migrate part a file.
var sectionMarks = [...]struct{ up, down string }{
	{"-- +goose Up", "-- +goose Down"}, {"-- migrate:up", "-- migrate:down"}, {"-- +migrate Up", "-- +migrate Down"},
}

// undoSection gives the part of a text that rolls the rest back, which is empty if there is none.
func undoSection(sql string) (from, to int) {
	for _, marks := range sectionMarks {
		if from = strings.Index(sql, marks.down); from < 0 {
			continue
		}
		if length := strings.Index(sql[from:], marks.up); length >= 0 {
			return from, from + length
		}
		return from, len(sql)
	}
	return 0, 0
}

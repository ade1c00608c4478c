package dbt

import (
	"crypto/md5"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"headwater/template"
	"headwater/template/yamlvalue"
)

// functions are the global functions that need no project.
var functions = map[string]template.Value{
	"env_var":               template.DiscreetFunc(envVar),
	"log":                   template.Func(nothing),
	"print":                 template.Func(nothing),
	"debug":                 template.Func(nothing),
	"fromjson":              converter("fromjson", "string", func(v template.Value) (template.Value, error) { return FromJSON(template.Str(v)) }),
	"fromyaml":              converter("fromyaml", "value", fromYAML),
	"toyaml":                converter("toyaml", "value", toYAML),
	"set":                   converter("set", "value", toSet),
	"set_strict":            strict("set_strict", toSet),
	"local_md5":             strict("local_md5", localMD5),
	"tojson":                template.Func(toJSON),
	"zip":                   template.DiscreetFunc(zip),
	"zip_strict":            template.DiscreetFunc(zip),
	"try_or_compiler_error": template.DiscreetFunc(tryOrRaise),
}

var exceptions = object{
	"warn":                               template.Func(nothing),
	"raise_compiler_error":               template.Func(raise),
	"raise_database_error":               template.Func(raise),
	"raise_not_implemented":              template.Func(raise),
	"raise_fail_fast_error":              template.Func(raise),
	"raise_dependency_error":             template.Func(raise),
	"raise_contract_error":               template.Func(refuse),
	"relation_wrong_type":                template.Func(refuse),
	"missing_config":                     template.Func(refuse),
	"missing_relation":                   template.Func(refuse),
	"column_type_missing":                template.Func(refuse),
	"warn_snapshot_timestamp_data_types": template.Func(nothing),
}

// refuse raises an error whose words are dbt's own.
func refuse(*template.State, template.Args) (template.Value, error) {
	return nil, raised("the template raises one of dbt's errors")
}

// anyValidator is validation.any, which is indexed by types and accepts everything.
type anyValidator struct{}

// Item gives the validator.
func (anyValidator) Item(template.Value) (template.Value, bool) { return template.Func(nothing), true }

var validation = object{"any": anyValidator{}}

func raise(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("raise_compiler_error", "msg", "node?")
	if err != nil {
		return nil, err
	}
	return nil, raised(strings.Join(strings.Fields(s.WithLabels(template.Str(p[0]))), " "))
}

// raised is an error that a template raises on purpose.
type raised string

func (r raised) Error() string { return string(r) }

// Raised reports whether a render was ended by the template's own call for an error.
func Raised(err error) bool { return errors.As(err, new(raised)) }

func tryOrRaise(s *template.State, args template.Args) (template.Value, error) {
	if len(args.Positional) < 2 {
		return nil, errors.New("try_or_compiler_error() needs a message and a function")
	}
	value, err := s.Call(args.Positional[1], template.Args{Positional: args.Positional[2:], Keywords: args.Keywords})
	if err != nil {
		return nil, errors.New(template.Shown(args.Positional[0]))
	}
	return value, nil
}

// converter makes a function that gives its default argument where it fails.
func converter(name, parameter string, convert func(template.Value) (template.Value, error)) template.Func {
	return func(s *template.State, args template.Args) (template.Value, error) {
		p, err := args.Bind(name, parameter, "default?", "sort_keys?")
		if err != nil {
			return nil, err
		}
		if u, unknown := template.AsUnknown(p[0]); unknown {
			return u, nil
		}
		if err := s.Spend(len(template.Str(p[0]))); err != nil {
			return nil, err
		}
		if value, err := convert(p[0]); err == nil {
			return value, nil
		}
		if given(p[1]) {
			return p[1], nil
		}
		return nil, nil
	}
}

func strict(name string, convert func(template.Value) (template.Value, error)) template.Func {
	return func(_ *template.State, args template.Args) (template.Value, error) {
		p, err := args.Bind(name, "value")
		if err != nil {
			return nil, err
		}
		if u, unknown := template.AsUnknown(p[0]); unknown {
			return u, nil
		}
		return convert(p[0])
	}
}

func localMD5(v template.Value) (template.Value, error) {
	sum := md5.Sum([]byte(template.Str(v)))
	return hex.EncodeToString(sum[:]), nil
}

func toSet(v template.Value) (template.Value, error) {
	items, ok := template.Iterate(v)
	if !ok {
		return nil, fmt.Errorf("a set cannot be made of a %s", template.TypeName(v))
	}
	return template.NewSet(items...), nil
}

func zip(s *template.State, args template.Args) (template.Value, error) {
	columns := make([][]template.Value, len(args.Positional))
	length := 0
	for i, sequence := range args.Positional {
		if u, unknown := sequence.(template.Unknown); unknown {
			return u, nil
		}
		items, ok := template.Iterate(sequence)
		if !ok {
			fallback, _ := args.Keyword("default")
			return fallback, nil
		}
		if columns[i] = items; i == 0 || len(items) < length {
			length = len(items)
		}
	}
	if err := s.Spend(length * len(columns)); err != nil {
		return nil, err
	}
	rows := make([]template.Value, length)
	for i := range rows {
		row := make(template.Tuple, len(columns))
		for j, column := range columns {
			row[j] = column[i]
		}
		rows[i] = row
	}
	return template.NewList(rows...), nil
}

func toJSON(s *template.State, args template.Args) (template.Value, error) {
	p, err := args.Bind("tojson", "value", "default?", "sort_keys?")
	if err != nil {
		return nil, err
	}
	encoded, err := template.ToJSON(p[0], template.Truth(p[2]))
	switch {
	case err == nil:
		return encoded, s.Spend(len(encoded))
	case given(p[1]):
		return p[1], nil
	}
	return nil, nil
}

func fromYAML(v template.Value) (template.Value, error) {
	document, err := yamlvalue.Parse(template.Str(v))
	if err != nil {
		return nil, err
	}
	return document.Value, nil
}

func toYAML(v template.Value) (template.Value, error) {
	encoded, err := yaml.Marshal(Plain(likelyCopy(v)))
	return string(encoded), err
}

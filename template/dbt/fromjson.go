package dbt

import (
	"errors"
	"io"
	"math/big"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"headwater/template"
)

// FromJSON reads JSON, and keeps the order of each object's keys.
func FromJSON(source string) (template.Value, error) {
	decoder := jsontext.NewDecoder(strings.NewReader(source), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	value, err := decodeJSON(decoder)
	if _, after := decoder.ReadToken(); err != nil || !errors.Is(after, io.EOF) {
		return nil, errors.New("not valid JSON")
	}
	return value, nil
}

func decodeJSON(decoder *jsontext.Decoder) (template.Value, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	kind := token.Kind()
	switch kind {
	case 'n':
		return nil, nil
	case 't', 'f':
		return token.Bool(), nil
	case '"':
		return token.String(), nil
	case '0':
		if n, ok := new(big.Int).SetString(token.String(), 10); ok {
			return template.Int(n), nil
		}
		return strconv.ParseFloat(token.String(), 64)
	}
	var items []template.Value
	for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		item, err := decodeJSON(decoder)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	if _, err = decoder.ReadToken(); kind == '{' {
		return template.NewDict(items...), err
	}
	return template.NewList(items...), err
}

package types

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"headwater/lineage/datatype"
)

// spell puts the text of a type's sizes where the catalog shows them.
func (b *base) spell(sizes string) string {
	before, rest, sized := strings.Cut(b.spelling, "(")
	if !sized {
		return b.spelling
	}
	_, after, _ := strings.Cut(rest, ")")
	if sizes == "" {
		return before + after
	}
	return before + "(" + sizes + ")" + after
}

type sizedKey struct {
	index, literal, count int32
	sizes                 [2]int32
}

// intern gives the one value of a type with at most two sizes, so that typing an expression seldom allocates.
func (r *Rules) intern(b *base, literal datatype.Literal, sizes ...int) *Type {
	if len(sizes) == 0 && literal == datatype.NoLiteral {
		return b.bare
	}
	sizes = sizes[:min(len(sizes), 2)]
	key := sizedKey{index: int32(b.bare.Index), literal: int32(literal), count: int32(len(sizes))}
	for i, size := range sizes {
		key.sizes[i] = int32(min(size, math.MaxInt32))
	}
	slot := r.recentSized.slot(int(key.index*31 + key.literal*7 + key.sizes[0]*131 + key.sizes[1]))
	typ := slot.Load()
	if typ == nil || typ.Index != b.bare.Index || typ.Literal != literal || !slices.Equal(typ.Sizes, sizes) {
		typ = r.findSized(b, key, sizes)
		slot.Store(typ)
	}
	return typ
}

func (r *Rules) findSized(b *base, key sizedKey, sizes []int) *Type {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if typ := r.sized[key]; typ != nil {
		return typ
	}
	made := *b.bare
	made.Literal = datatype.Literal(key.literal)
	if key.count > 0 {
		made.Sizes = slices.Clone(sizes[:key.count])
		text := strconv.Itoa(sizes[0])
		if key.count > 1 && strings.Contains(b.spelling, ", ") {
			text += ", " + strconv.Itoa(sizes[1])
		} else if key.count > 1 {
			text += "," + strconv.Itoa(sizes[1])
		}
		made.Text = b.spell(text)
	}
	r.sized[key] = &made
	return &made
}

// Bare gives a type without its length, precision or scale.
func (r *Rules) Bare(t *Type) *Type {
	switch {
	case t == nil || t.Kind == datatype.Foreign:
		return t
	case t.Kind == datatype.Array:
		if element := r.Bare(t.Element); element != t.Element {
			return r.ArrayOf(element)
		}
		return t
	case t.Sizes == nil:
		return t
	}
	return r.marked(r.bases[t.Index].bare, t.Nullable, t.Documented)
}

// fill puts a part's text into a template. A template that needs a part that cannot be spelt gives nothing.
func fill(template, hole, text string) string {
	if text == "" && strings.Contains(template, hole) {
		return ""
	}
	return strings.Replace(template, hole, text, 1)
}

// maxParts bounds a type, which a chain of structs of structs would double at each step. Past it, its parts are unknown.
const maxParts = 20_000

func parts(t *Type) int32 {
	if t == nil {
		return 1
	}
	return 1 + t.Parts
}

func (r *Rules) nested(index uint8, text string) *Type {
	made := *r.bases[index].bare
	made.Text = text
	return &made
}

// ArrayOf gives the type of an array whose elements may be of unknown type.
func (r *Rules) ArrayOf(element *Type) *Type {
	if r.options&flatArrays != 0 && element.Is(datatype.Array) {
		return element
	}
	if element = r.TypeAt(element, InQuery); parts(element) > maxParts {
		element = nil
	}
	slot := r.recentNested.slot(hashType(element))
	made := slot.Load()
	if made == nil || made.Index != arrayIndex || made.Element != element {
		made = r.nested(arrayIndex, fill(r.spellings["array"], "{element}", element.String()))
		made.Element, made.Parts, made.Documented = element, parts(element), documented(element)
		slot.Store(made)
	}
	return made
}

// MapOf gives the type of a map.
func (r *Rules) MapOf(key, element *Type) *Type {
	key, element = r.TypeAt(key, InQuery), r.TypeAt(element, InQuery)
	if parts(key)+parts(element) > maxParts {
		key, element = nil, nil
	}
	made := r.nested(mapIndex, fill(fill(r.spellings["map"], "{element}", element.String()), "{key}", key.String()))
	made.Key, made.Element, made.Documented = key, element, documented(key) || documented(element)
	made.Parts = parts(key) + parts(element)
	return made
}

// StructOf gives the type of a struct. It may change the slice, and does not keep it.
func (r *Rules) StructOf(fields []datatype.Field) *Type {
	var size int32
	hash := 1
	for i := range fields {
		field := &fields[i]
		if size += parts(field.Type); size > maxParts {
			return r.StructOf(nil)
		}
		field.Type = r.TypeAt(field.Type, InQuery)
		hash = hash*61 + hashType(field.Type) + len(field.Name)
	}
	slot := r.recentNested.slot(hash)
	made := slot.Load()
	if made == nil || made.Index != structIndex || (made.Fields == nil) != (fields == nil) || !slices.Equal(made.Fields, fields) {
		var kept []datatype.Field
		if fields != nil {
			kept = append(make([]datatype.Field, 0, len(fields)), fields...)
		}
		made = r.newStruct(kept, size)
		slot.Store(made)
	}
	return made
}

func (r *Rules) newStruct(fields []datatype.Field, size int32) *Type {
	texts := make([]string, len(fields))
	for i := range fields {
		field := &fields[i]
		field.Name = strings.Clone(field.Name)
		if texts[i] = field.Type.String(); field.Name != "" {
			texts[i] = fill(fill(r.spellings["field"], "{type}", texts[i]), "{name}", r.fieldName(field.Name))
		}
	}
	listed, separator := "", ", "
	if strings.Contains(r.spellings["field"], ":") {
		separator = ","
	}
	if !slices.Contains(texts, "") {
		listed = strings.Join(texts, separator)
	}
	made := r.nested(structIndex, fill(r.spellings["struct"], "{fields}", listed))
	made.Fields, made.Parts = fields, size
	return made
}

func (r *Rules) fieldName(name string) string {
	quote := r.spellings["quote"]
	plain := name[0] > '9' && !slices.ContainsFunc([]byte(name), func(c byte) bool { return !isWordByte(c) })
	if plain && !strings.Contains(" "+r.spellings["reserved"]+" ", " "+strings.ToLower(name)+" ") {
		return name
	}
	return quote + strings.ReplaceAll(name, quote, quote+quote) + quote
}

func documented(t *Type) bool { return t != nil && t.Documented }

// marked passes the marks of a result's inputs on to it.
func (r *Rules) marked(t *Type, nullable, isDocumented bool) *Type {
	if nullable {
		t = r.wrap("nullable", t)
	}
	if isDocumented && !documented(t) {
		t = t.AsDocumented()
	}
	return t
}

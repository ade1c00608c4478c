// Package types knows each dialect's data types: how they are spelt, which
// coerce to which, and what every operator and function takes and gives.
// All of that is data, in the notation that data/README.md describes.
package types

import (
	"regexp"
	"slices"
	"sync"

	"headwater/lineage/datatype"
)

// Type is a data type; nil is the unknown one.
type Type = datatype.Type

// Rules are one dialect's. They are safe for concurrent use.
type Rules struct {
	dialect string
	// common are the generic rules, which know what a name means in most dialects.
	common *Rules
	roles  map[string]Role

	bases  []*base
	byName map[string]*base
	sets   map[string]string
	// readings give the type that each way of writing one stands for.
	readings map[string][]reading
	// spellings are the templates of nested and wrapped types.
	spellings map[string]string

	literals  [literalKinds]literalRule
	predicate *Type
	// mixes and unions give the common type of a pair, where coercion does not.
	mixes, unions []*form
	refusedCasts  [][2]*pattern
	options       option
	qualifiers    []string
	// combinators are the suffixes that make one aggregate of another, as in sumIf.
	combinators []string

	functions [namespaces]map[string]*Function

	recentSized, recentNested recent[Type]
	recentMixes               recent[knownMix]
	recentCalls               recent[knownCall]
	recentLiterals            recent[knownLiteral]

	mutex sync.RWMutex
	sized map[sizedKey]*Type
	read  map[string]*Type
	slips map[string]string
}

// base is a type apart from its sizes and parts.
type base struct {
	bare *Type
	// spelling has parentheses where the sizes go, if the catalog shows them.
	spelling string
	// asWritten says that it has no spelling but the one that it was declared with.
	asWritten bool
	// bits is the width of an integer.
	bits     int
	unsigned bool
	// coercions are the types that a value turns into by itself, the likeliest first.
	coercions []*Type
	// widened and united, if set, are what it becomes in an expression and in a union.
	widened, united *Type
	// accepts matches the string literals that may be values of the type, if it is set.
	accepts *regexp.Regexp
}

// The bases that every dialect has, by index.
const (
	foreignIndex = iota
	arrayIndex
	mapIndex
	structIndex
)

type option uint16

const (
	refuseMixes option = 1 << iota
	refuseUnions
	allFunctions
	flatArrays
	pairwiseUnions
	literalsLast
	mixUsing
)

var optionNames = map[string]option{
	"refuse-mixes": refuseMixes, "refuse-unions": refuseUnions, "all-functions": allFunctions,
	"flat-arrays": flatArrays, "pairwise-unions": pairwiseUnions, "literals-last": literalsLast,
	"mix-using": mixUsing,
}

const generic = "generic"

// dialects holds a loader for each folder of data.
var dialects = map[string]func() *Rules{}

func init() {
	folders, _ := data.ReadDir("data")
	for _, folder := range folders {
		if folder.IsDir() {
			dialects[folder.Name()] = sync.OnceValue(func() *Rules { return load(data, folder.Name()) })
		}
	}
}

// For gives a dialect's rules, or the generic ones if it has none of its own.
func For(dialect string) *Rules {
	if rules, ok := dialects[dialect]; ok {
		return rules()
	}
	return dialects[generic]()
}

// Predicate is the type of a comparison.
func (r *Rules) Predicate() *Type { return r.predicate }

// MixesUsing reports whether the column that USING makes has the common type of the two sides, whatever the join.
func (r *Rules) MixesUsing() bool { return r.options&mixUsing != 0 }

// Transparent reports whether a qualifier, in lower case, leaves a built-in function as it is: pg_catalog.lower.
func (r *Rules) Transparent(qualifier string) bool { return slices.Contains(r.qualifiers, qualifier) }

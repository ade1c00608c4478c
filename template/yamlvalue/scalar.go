package yamlvalue

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"headwater/template"
	"headwater/template/pymodules"
)

// words are the plain scalars of YAML 1.1 that are neither text nor digits, and a few that are text.
var words = func() map[string]template.Value {
	all := map[string]template.Value{}
	for spellings, value := range map[string]template.Value{
		"~ null Null NULL":                    nil,
		"yes Yes YES true True TRUE on On ON": true,
		"no No NO false False FALSE":          false,
		"off Off OFF":                         false,
		".inf .Inf .INF +.inf +.Inf +.INF":    math.Inf(1),
		"-.inf -.Inf -.INF":                   math.Inf(-1),
		".nan .NaN .NAN":                      math.NaN(),
	} {
		for word := range strings.FieldsSeq(spellings) {
			all[word] = value
		}
	}
	all[""] = nil
	// The commonest keys share one value each.
	for _, key := range []string{"name", "description"} {
		all[key] = key
	}
	return all
}()

var (
	integer = regexp.MustCompile(`^[-+]?(0b[01_]+|0x[0-9a-fA-F_]+|0[0-7_]*|[1-9][0-9_]*)$`)
	decimal = regexp.MustCompile(`^([-+]?[0-9][0-9_]*\.[0-9_]*|\.[0-9][0-9_]*)([eE][-+][0-9]+)?$`)
	base60  = regexp.MustCompile(`^[-+]?([1-9][0-9_]*(:[0-5]?[0-9])+|[0-9][0-9_]*(:[0-5]?[0-9])+\.[0-9_]*)$`)
	instant = regexp.MustCompile(`^\d{4}-\d\d-\d\d(?:[Tt ]\d\d:\d\d:\d\d.*)?$`)
)

// maxNumberLength keeps every number within template.MaxIntBits.
const maxNumberLength = template.MaxIntBits / 4

func scalar(node *yaml.Node) (template.Value, error) {
	if node.Style&yaml.TaggedStyle != 0 {
		return tagged(node)
	}
	if node.Style != 0 {
		return node.Value, nil
	}
	return plain(node.Value), nil
}

func tagged(node *yaml.Node) (template.Value, error) {
	switch node.Tag {
	case "!!str", "!!timestamp", "!!binary", "!!merge":
		return node.Value, nil
	case "!!null":
		return nil, nil
	case "!!float":
		if f, err := strconv.ParseFloat(node.Value, 64); err == nil {
			return f, nil
		}
	}
	if value := plain(node.Value); "!!"+template.TypeName(value) == node.Tag {
		return value, nil
	}
	return nil, errorAt(node, "%q cannot be read as %s", node.Value, node.Tag)
}

// IsText reports whether a scalar without quotes is read as text, and not as a number, a date, a truth value or null.
func IsText(unquoted string) bool {
	_, ok := plain(unquoted).(string)
	return ok
}

func plain(text string) template.Value {
	if value, ok := words[text]; ok {
		return value
	}
	if len(text) > maxNumberLength || text[0] > '9' {
		return text
	}
	digits := strings.ReplaceAll(text, "_", "")
	switch {
	case integer.MatchString(text):
		if n, ok := new(big.Int).SetString(digits, 0); ok {
			return template.Int(n)
		}
	case decimal.MatchString(text):
		f, _ := strconv.ParseFloat(digits, 64) // Out of range gives infinity, as in Python.
		return f
	case base60.MatchString(text):
		return sexagesimal(digits)
	case instant.MatchString(text):
		if date, ok := pymodules.FromISO(text); ok {
			return date
		}
	}
	return text
}

// sexagesimal reads a number such as 1:30:00.
func sexagesimal(text string) template.Value {
	total := new(big.Rat)
	for part := range strings.SplitSeq(strings.TrimLeft(text, "+-"), ":") {
		digit, _ := new(big.Rat).SetString(part)
		total.Add(total.Mul(total, big.NewRat(60, 1)), digit)
	}
	if text[0] == '-' {
		total.Neg(total)
	}
	if !strings.Contains(text, ".") {
		return template.Int(total.Num())
	}
	f, _ := total.Float64()
	return f
}

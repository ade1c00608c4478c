package evidence

import (
	"slices"
	"strings"
)

// ownFunctions lists well-used functions that only one adapter's warehouse has, and its heirs'.
var ownFunctions = map[string]string{
	"bigquery": `safe_cast safe_divide safe_offset safe_ordinal regexp_contains generate_array generate_date_array farm_fingerprint format_date
		format_timestamp parse_timestamp timestamp_trunc datetime_trunc datetime_diff datetime_add datetime_sub to_json_string logical_or logical_and`,
	"snowflake": `div0 div0null object_construct object_construct_keep_null array_construct array_construct_compact booland_agg boolor_agg split_to_table
		strtok_to_array uuid_string date_from_parts timestamp_from_parts try_to_double try_to_boolean try_to_numeric try_to_timestamp_ntz`,
	"postgres":   "jsonb_array_elements jsonb_array_elements_text jsonb_build_object jsonb_agg jsonb_each jsonb_each_text jsonb_typeof jsonb_extract_path_text",
	"sqlserver":  "hashbytes eomonth getutcdate sysdatetime sysutcdatetime try_convert openjson",
	"clickhouse": "multiif todatetime todatetime64 toyyyymm tostartofmonth tostartofday uniqexact jsonextractstring toint64 touint64 tofloat64",
	"duckdb":     "read_parquet read_csv_auto read_json_auto struct_pack list_transform try_strptime",
	"spark":      "collect_list collect_set explode_outer posexplode",
	"trino":      "date_parse from_iso8601_timestamp from_iso8601_date",
}

var functionOwners = ownersOf(ownFunctions)

// passedOver gives the end of each kind of text whose words are not the warehouse's: tags, comments and strings.
var passedOver = map[string]string{"{{": "}}", "{%": "%}", "{#": "#}", "--": "\n", "/*": "*/"}

const colonCast = "::"

// callsIn gives, for each adapter, the first function of its own that a model's SQL calls, and colonCast if it has one.
func callsIn(text string) (calls []string) {
	word := 0
	for i := 0; i < len(text); i++ {
		end := ""
		switch c := text[i]; {
		case c == '_' || c == '.' || '0' <= c && c <= '9' || 'a' <= c|' ' && c|' ' <= 'z':
			continue
		case c == '(':
			name := strings.ToLower(text[word:i])
			owner := functionOwners[name]
			if owner != "" && !slices.ContainsFunc(calls, func(other string) bool { return functionOwners[other] == owner }) {
				calls = append(calls, name)
			}
		case c == ':' && strings.HasPrefix(text[i:], colonCast) && !slices.Contains(calls, colonCast):
			calls = append(calls, colonCast)
		case c == '\'' || c == '"':
			end = text[i : i+1]
		case c == '{' || c == '-' || c == '/':
			end = passedOver[text[i:min(i+2, len(text))]]
		}
		if end != "" {
			length := strings.Index(text[i+1:], end)
			if length < 0 {
				break
			}
			i += length + len(end)
		}
		word = i + 1
	}
	return calls
}

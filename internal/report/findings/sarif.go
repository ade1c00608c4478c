package findings

import (
	"io"
	"net/url"
	"strings"

	"headwater/internal/check"
	"headwater/internal/report"
	"headwater/lineage"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

type object = map[string]any

// sarifText keeps a message from being read as a link or a placeholder.
var sarifText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// WriteSARIF writes a SARIF 2.1.0 log.
func (f Findings) WriteSARIF(w io.Writer, compact bool) error {
	diagnostics := f.Graph.Diagnostics
	results := make([]object, len(diagnostics))
	for i, fingerprint := range fingerprints(diagnostics) {
		d := diagnostics[i]
		results[i] = object{
			"ruleId": d.Code, "level": d.Severity, "message": object{"text": sarifText.Replace(withHint(d))},
			"locations":           []object{{"physicalLocation": sarifLocation(f.anchor(d.Place))}},
			"partialFingerprints": object{"headwater/v1": fingerprint},
		}
	}
	driver := object{"name": "headwater", "version": f.Version, "rules": sarifRules()}
	run := object{"tool": object{"driver": driver}, "columnKind": "unicodeCodePoints", "results": results, "properties": report.ScopeOf(f.Graph)}
	return report.WriteJSON(w, object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{run}}, compact)
}

func sarifRules() []object {
	rules := make([]object, len(check.Rules))
	for i, rule := range check.Rules {
		usual := object{"level": rule.Severity}
		if rule.Severity == check.Off {
			usual = object{"level": lineage.Warning, "enabled": false}
		}
		rules[i] = object{"id": rule.Code, "shortDescription": object{"text": rule.Summary}, "defaultConfiguration": usual}
	}
	return rules
}

func sarifLocation(place lineage.Place) object {
	region := object{"startLine": place.Line}
	if place.Column > 0 {
		region["startColumn"] = place.Column
	}
	if place.EndLine > 0 {
		region["endLine"], region["endColumn"] = place.EndLine, place.EndColumn
	}
	uri := url.URL{Path: place.Path}
	return object{"artifactLocation": object{"uri": uri.String(), "uriBaseId": "%SRCROOT%"}, "region": region}
}

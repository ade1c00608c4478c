package dbt

import "testing"

func TestAHookIsRenderedOnlyIfItsWordsMayLeadToAReference(t *testing.T) {
	const macros = `{% macro grant(to) %}grant select on {{ this }} to {{ to }}{% endmacro %}
{% macro again() %}{{ again() if false }}{{ grant('a') }}{% endmacro %}
{% macro audit() %}{{ log_to() }}{% endmacro %}
{% macro log_to() %}{{ ref('orders') }}{% endmacro %}
{% macro default__hidden() %}{{ ref('orders') }}{% endmacro %}`
	for hook, refers := range map[string]bool{
		"{{ grant('analysts') }}":                 false,
		"{{ again() }}":                           false,
		"{{ ref('orders') }}":                     true,
		"{{ source('till', 'sales') }}":           true,
		"{{ audit() }}":                           true,
		"{{ shop['log' ~ '_to']() }}":             true,
		"{{ context['re' ~ 'f']('orders') }}":     true,
		"{{ builtins['re' ~ 'f']('orders') }}":    true,
		"{{ adapter.dispatch('hid' ~ 'den')() }}": true,
		"{{ render('{{ re' ~ 'f(1) }}') }}":       true,
		"{{ var('table') }}":                      true,
	} {
		s := newShop(t, macros)
		s.settings.Vars.Set("table", "{{ ref('orders') }}")
		if may := s.environment().mayRefer(hook, "shop"); may != refers {
			t.Errorf("whether %s may refer to a node is %v", hook, may)
		}
		if found := s.environment().HookReferences(hook, s.me, s); (len(found) > 0) != refers {
			t.Errorf("%s refers to %v", hook, found)
		}
	}
}

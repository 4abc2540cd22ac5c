(exit_statement) @steers
(global_declaration) @steers
((name) @steers (#match? @steers "(?i)^(die|__halt_compiler)$"))
((function_call_expression function: (_) @steers)
  (#match? @steers "(?i)^\\\\?(exit|register_shutdown_function|pest|class_alias)$"))
; Pest: `->only()` leaves all other tests out, and `->in()` applies to whole directories.
((member_call_expression name: (name) @steers) @_call
  (#match? @steers "(?i)^(only|in|extend|pipe|intercept)$")
  (#match? @_call "(?i)^\\\\?(it|test|describe|uses|arch|todo|beforeEach|expect) *\\("))

(namespace_definition name: (_) @package !body)
(class_declaration name: (_) @shared)
(interface_declaration name: (_) @shared)
(trait_declaration name: (_) @shared)
(enum_declaration name: (_) @shared)
(function_definition name: (_) @shared)
(program (const_declaration (const_element . (name) @shared)))
(namespace_use_clause [(name) @local (qualified_name (name) @local .)] .)
(method_declaration name: (_) @member)

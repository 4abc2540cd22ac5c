(import_spec) @is.import
(function_declaration name: (_) @name body: (_)? @body) @is.function
(method_declaration receiver: (_) @owner name: (_) @name body: (_)? @body) @is.function
(func_literal body: (_) @body) @is.function
(type_spec name: (_) @name) @is.type
(type_alias name: (_) @name @alias) @is.type
(parameter_list (_ name: (_) @binds)) @is.parameters

(var_spec name: (identifier) @binds value: (_)? @value) @is.variable
(const_spec name: (identifier) @binds value: (_)? @value) @constant @is.variable
(const_declaration (const_spec) @inner) @is.wrapper
(short_var_declaration left: (_) @binds right: (_) @value) @is.variable
(range_clause left: (_) @binds ":=" right: (_) @value @looped) @is.binder
(range_clause right: (_) @value) @is.binder
(type_switch_statement alias: (_) @binds value: (_) @value) @is.branch
(receive_statement left: (_) @binds ":=") @is.binder
(assignment_statement left: (_) @writes right: (_) @value) @is.assign
(for_statement body: (_) @body) @is.loop

(call_expression function: (_) @callee arguments: (_) @arguments) @is.call
(selector_expression operand: (_) @object field: (_) @name) @is.member
(qualified_type package: (_) @object name: (_) @name) @is.member
(index_expression operand: (_) @object index: (_) @key) @is.index
(keyed_element key: (_) @key value: (_) @value) @is.pair
(literal_value) @is.list

(expression_statement (_) @inner) @is.wrapper
(expression_list . (_) @inner .) @is.wrapper
(literal_element (_) @inner) @is.wrapper
(composite_literal body: (_) @inner) @is.wrapper
(parenthesized_expression (_) @inner) @is.wrapper
(unary_expression operator: ["&" "*"] operand: (_) @inner) @is.wrapper
(unary_expression operator: "<-") @is.effect
(type_assertion_expression operand: (_) @inner) @is.wrapper
(slice_expression operand: (_) @inner) @is.wrapper

[(if_statement) (expression_switch_statement) (type_switch_statement) (select_statement)] @is.branch
(defer_statement) @is.cleanup
[(return_statement) (break_statement) (continue_statement) (goto_statement)] @is.exit

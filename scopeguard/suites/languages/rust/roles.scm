(use_declaration) @is.import
(function_item name: (_) @name body: (_) @body) @is.function
(closure_expression body: (_) @body) @is.function
(mod_item name: (_) @name @namespace body: (_)? @body) @is.class
(trait_item name: (_) @name body: (_) @body) @is.class
(impl_item type: (_) @owner body: (_)? @body) @is.class
(struct_item name: (_) @name) @is.type
(enum_item name: (_) @name) @is.type
(union_item name: (_) @name) @is.type
(type_item name: (_) @name @alias) @is.type
(macro_definition name: (_) @name @ordered) @is.type
(const_item name: (_) @binds value: (_)? @value) @is.variable
(static_item name: (_) @binds value: (_)? @value) @is.variable
(parameters (parameter pattern: (_) @binds)) @is.parameters
(closure_parameters (_) @binds) @is.parameters

(let_declaration pattern: (_) @binds value: (_)? @value) @is.variable
(for_expression pattern: (_) @binds value: (_) @value body: (_) @body) @is.loop
[(while_expression) (loop_expression)] @is.loop
[(assignment_expression) (compound_assignment_expr)] @is.assign

(call_expression function: (_) @callee arguments: (_) @arguments) @is.call
(macro_invocation macro: (_) @callee) @is.call
(attribute . (_) @callee) @is.call
(field_expression value: (_) @object field: (_) @name) @is.member
(scoped_identifier path: (_) @object name: (_) @name) @is.member
(scoped_type_identifier path: (_) @object name: (_) @name) @is.member
(array_expression !length) @is.list

(attribute_item (attribute) @inner) @is.wrapper
(expression_statement (_) @inner) @is.wrapper
(parenthesized_expression (_) @inner) @is.wrapper
(reference_expression value: (_) @inner) @is.wrapper
(try_expression (_) @inner) @is.wrapper
(await_expression (_) @inner) @is.wrapper
(generic_function function: (_) @inner) @is.wrapper
(generic_type type: (_) @inner) @is.wrapper

[(if_expression) (match_expression)] @is.branch
[(return_expression) (break_expression) (continue_expression)] @is.exit

(import_declaration [(scoped_identifier) (identifier)] @source (asterisk)) @is.import
(import_declaration [(scoped_identifier) (identifier)] @name .) @is.import

(method_declaration name: (_) @name body: (_)? @body) @is.function
(method_declaration type: (_) @result) @is.function
(method_declaration (modifiers [(annotation) (marker_annotation)] @mark)) @is.function
(lambda_expression parameters: (identifier)? @binds body: (_) @body) @is.function
(class_declaration name: (_) @name body: (_) @body) @is.class
(class_declaration (modifiers [(annotation) (marker_annotation)] @mark)) @is.class
(class_declaration superclass: (superclass (_) @base)) @is.class
(class_declaration interfaces: (super_interfaces (type_list (_) @base))) @is.class
(record_declaration name: (_) @name body: (_) @body) @is.class
(interface_declaration name: (_) @name) @is.type
(enum_declaration name: (_) @name) @is.type
(annotation_type_declaration name: (_) @name) @is.type
(formal_parameters (formal_parameter name: (_) @binds)) @is.parameters
(inferred_parameters (_) @binds) @is.parameters

(variable_declarator name: (_) @binds value: (_)? @value) @is.variable
(field_declaration declarator: (_) @inner) @is.wrapper
(local_variable_declaration declarator: (_) @inner) @is.wrapper
(resource name: (_) @binds value: (_) @value) @is.context
(catch_formal_parameter name: (_) @binds) @is.binder
(enhanced_for_statement name: (_) @binds value: (_) @value body: (_) @body) @is.loop
[(for_statement) (while_statement) (do_statement)] @is.loop
(assignment_expression left: (_) @writes right: (_) @value) @is.assign

(method_invocation object: (_)? @object name: (_) @name arguments: (_) @arguments) @is.call
(object_creation_expression type: (_) @callee @new arguments: (_) @arguments) @is.call
(annotation name: (_) @callee arguments: (_) @arguments) @is.call
(marker_annotation name: (_) @inner) @is.wrapper
(field_access object: (_) @object field: (_) @name) @is.member
(scoped_identifier scope: (_) @object name: (_) @name) @is.member
(scoped_type_identifier . (_) @object (type_identifier) @name .) @is.member
(method_reference . (_) @object (identifier) @name .) @lazy @is.member
(array_access array: (_) @object index: (_) @key) @is.index
(element_value_pair key: (_) @key @label value: (_) @value) @is.pair
[(element_value_array_initializer) (array_initializer) (argument_list)] @is.list
(ternary_expression consequence: (_) @inner alternative: (_) @inner) @is.choice

(expression_statement (_) @inner) @is.wrapper
(parenthesized_expression (_) @inner) @is.wrapper
(cast_expression value: (_) @inner) @is.wrapper
(generic_type . (_) @inner) @is.wrapper
(array_creation_expression value: (_) @inner) @is.wrapper

[(if_statement) (switch_expression)] @is.branch
[(try_statement) (try_with_resources_statement)] @is.catch
(finally_clause) @is.cleanup
(assert_statement) @is.assertion
(throw_statement) @throws @is.exit
[(return_statement) (break_statement) (continue_statement)] @is.exit

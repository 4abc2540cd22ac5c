(using_directive name: (_) @alias (_) @name .) @is.import
(using_directive !name (_) @source .) @is.import

(method_declaration name: (_) @name body: (_)? @body) @is.function
(method_declaration (attribute_list (attribute) @mark)) @is.function
(local_function_statement name: (_) @name body: (_)? @body) @is.function
(property_declaration name: (_) @name value: (arrow_expression_clause) @body) @is.function
(accessor_declaration body: (_) @body) @is.function
(lambda_expression body: (_) @body) @is.function
(lambda_expression parameters: (implicit_parameter) @binds) @is.function
(anonymous_method_expression (block) @body) @is.function
(namespace_declaration name: (_) @namespace body: (_) @body) @is.class
(class_declaration name: (_) @name body: (_)? @body) @is.class
(class_declaration (attribute_list (attribute) @mark)) @is.class
(class_declaration (base_list (_) @base)) @is.class
(record_declaration name: (_) @name body: (_)? @body) @is.class
(struct_declaration name: (_) @name body: (_)? @body) @is.class
(interface_declaration name: (_) @name) @is.type
(enum_declaration name: (_) @name) @is.type
(delegate_declaration name: (_) @name) @is.type
(parameter_list (parameter name: (_) @binds)) @is.parameters

; `new()` runs the constructor of the declared type. A collection's is known to be harmless.
((field_declaration (variable_declaration type: (_) @_type (variable_declarator (implicit_object_creation_expression)))) @is.effect
  (#not-match? @_type "^(object|StringBuilder|(List|Dictionary|HashSet|Queue|Stack|TheoryData)<.*)$"))
((property_declaration type: (_) @_type name: (_) @binds value: (implicit_object_creation_expression)) @is.effect
  (#not-match? @_type "^(object|StringBuilder|(List|Dictionary|HashSet|Queue|Stack|TheoryData)<.*)$"))
(property_declaration name: (_) @binds value: (_)? @value) @is.variable
(variable_declarator name: (_) @binds) @is.variable
(variable_declarator "=" . (_) @value) @is.variable
(variable_declaration (variable_declarator) @inner) @is.wrapper
(field_declaration (variable_declaration (variable_declarator) @inner)) @is.wrapper
(local_declaration_statement (variable_declaration (variable_declarator) @inner)) @is.wrapper
(declaration_expression name: (_) @binds) @is.binder
(declaration_expression (parenthesized_variable_designation) @binds) @is.binder
(declaration_pattern name: (_) @binds) @is.binder
(catch_declaration name: (_) @binds) @is.binder
(using_statement . (_) @value) @is.context
(foreach_statement left: (_) @binds right: (_) @value body: (_) @body) @is.loop
[(for_statement) (while_statement) (do_statement)] @is.loop
(assignment_expression left: (_) @writes right: (_) @value) @is.assign

(invocation_expression function: (_) @callee arguments: (_) @arguments) @is.call
(object_creation_expression type: (_) @callee @new arguments: (_)? @arguments) @is.call
(attribute name: (_) @callee (attribute_argument_list)? @arguments) @is.call
(member_access_expression expression: _ @object name: (identifier) @name) @is.member
(member_access_expression expression: _ @object name: (generic_name . (_) @name)) @is.member
(qualified_name qualifier: (_) @object name: (identifier) @name) @is.member
(qualified_name qualifier: (_) @object name: (generic_name . (_) @name)) @is.member
(element_access_expression expression: _ @object subscript: (_) @key) @is.index
(argument name: (_) @key @label (_) @value .) @is.pair
(attribute_argument name: (_) @key @label (_) @value .) @is.pair
[(initializer_expression) (collection_expression)] @is.list
(conditional_expression consequence: (_) @inner alternative: (_) @inner) @is.choice
(binary_expression left: (_) @inner operator: "??" right: (_) @inner) @is.choice

(argument (_) @inner .) @is.wrapper
(attribute_argument (_) @inner .) @is.wrapper
(expression_statement . (_) @inner) @is.wrapper
(parenthesized_expression . (_) @inner) @is.wrapper
(await_expression (_) @inner) @is.wrapper
(postfix_unary_expression (_) @inner "!") @is.wrapper
(cast_expression value: (_) @inner) @is.wrapper
(generic_name . (_) @inner) @is.wrapper
(alias_qualified_name name: (_) @inner) @is.wrapper
(array_creation_expression (initializer_expression) @inner) @is.wrapper
(implicit_array_creation_expression (initializer_expression) @inner) @is.wrapper

[(if_statement) (switch_statement)] @is.branch
(try_statement) @is.catch
(finally_clause) @is.cleanup
(yield_statement "return" (_) @yields) @is.pause
[(throw_statement) (throw_expression)] @throws @is.exit
[(return_statement) (yield_statement) (break_statement) (continue_statement) (goto_statement)] @is.exit

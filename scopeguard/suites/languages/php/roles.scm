(namespace_use_declaration) @is.import

(function_definition name: (_) @name body: (_) @body) @is.function
(method_declaration name: (_) @name body: (_)? @body) @is.function
(method_declaration attributes: (_ (attribute_group (attribute) @mark))) @is.function
(anonymous_function body: (_) @body) @is.function
(arrow_function body: (_) @body) @is.function
(namespace_definition "namespace" @namespace body: (_) @body) @is.class
(class_declaration name: (_) @name body: (_) @body) @is.class
(class_declaration attributes: (_ (attribute_group (attribute) @mark))) @is.class
(class_declaration (base_clause (_) @base)) @is.class
(trait_declaration name: (_) @name @mixin body: (_) @body) @is.class
(anonymous_class body: (_) @body) @is.class
(interface_declaration name: (_) @name) @is.type
(enum_declaration name: (_) @name) @is.type
(formal_parameters (_ name: (variable_name) @binds)) @is.parameters

(property_element name: (_) @binds default_value: (_)? @value) @is.variable
(const_element . (name) @binds (_) @value .) @is.variable
(static_variable_declaration name: (_) @binds value: (_)? @value) @is.variable
(assignment_expression left: [(variable_name) (list_literal)] @binds @outward right: (_) @value) @is.variable
(reference_assignment_expression left: (variable_name) @binds right: (_) @value) @is.variable
((unset_statement (member_access_expression name: (name) @releases)) @is.assign
  (#match? @is.assign "^unset\\((\\s*\\$this->\\w+,?)+\\s*\\);$"))
((assignment_expression left: (member_access_expression name: (name) @releases) right: (null)) @is.assign
  (#match? @is.assign "^\\$this->\\w+ *="))
(assignment_expression left: (_) @writes right: (_) @value) @is.assign
[(augmented_assignment_expression) (reference_assignment_expression) (update_expression)] @is.assign
(property_declaration (property_element) @inner) @is.wrapper
(const_declaration (const_element) @inner) @is.wrapper
(catch_clause name: (_) @binds) @is.binder
(foreach_statement . (_) @value . (_) @binds body: (_) @body) @is.loop
[(for_statement) (while_statement) (do_statement)] @is.loop

; What follows a Pest test, as in `it(...)->with([...])`, is part of that test.
((member_call_expression object: (_) @inner) @is.wrapper (#match? @is.wrapper "^(it|test|describe) *\\("))
((member_call_expression name: (name) @_name arguments: (_ (argument (_) @rows))) @is.wrapper
  (#eq? @_name "with") (#match? @is.wrapper "^(it|test) *\\("))
(function_call_expression function: (_) @callee arguments: (_) @arguments) @is.call
(member_call_expression object: (_) @object name: (_) @name arguments: (_) @arguments) @is.call
(nullsafe_member_call_expression object: (_) @object name: (_) @name arguments: (_) @arguments) @is.call
(scoped_call_expression scope: (_) @object name: (_) @name arguments: (_) @arguments) @is.call
(object_creation_expression . (_) @callee @new (arguments)? @arguments) @is.call
(attribute . (_) @callee parameters: (_)? @arguments) @is.call
[(include_expression) (include_once_expression) (require_expression) (require_once_expression)] @is.call
(shell_command_expression) @is.call
(member_access_expression object: (_) @object name: (_) @name) @is.member
(nullsafe_member_access_expression object: (_) @object name: (_) @name) @is.member
(scoped_property_access_expression scope: (relative_scope) @static) @is.member
(scoped_property_access_expression scope: (_) @object name: (_) @name) @is.member
(class_constant_access_expression . (_) @object (_) @name .) @is.member
(subscript_expression . (_) @object . (_)? @key) @is.index
(argument name: (_) @key @label (_) @value .) @is.pair
(array_element_initializer . (_) @key "=>" @replaces (_) @value .) @is.pair
(array_creation_expression) @is.list
(variadic_unpacking (_) @inner) @is.copy
(conditional_expression body: (_) @inner alternative: (_) @inner) @is.choice

(argument (_) @inner .) @is.wrapper
(array_element_initializer . (_) @inner .) @is.wrapper
(expression_statement . (_) @inner) @is.wrapper
(parenthesized_expression . (_) @inner) @is.wrapper
(error_suppression_expression (_) @inner) @is.wrapper
(qualified_name (name) @inner .) @is.wrapper

[(if_statement) (switch_statement)] @is.branch
(try_statement) @is.catch
(finally_clause) @is.cleanup
(yield_expression (array_element_initializer) @yields) @is.pause
(yield_expression) @is.pause
[(throw_expression) (exit_statement)] @throws @is.exit
[(return_statement) (break_statement) (continue_statement) (goto_statement)] @is.exit

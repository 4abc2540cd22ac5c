(import (qualified_identifier) @source "*") @is.import
(import (qualified_identifier) @name . (identifier) @alias) @is.import
((import (qualified_identifier) @name .) @is.import (#not-match? @is.import "\\*"))

(function_declaration name: (_) @name) @is.function
(function_declaration (function_body (block) @body)) @is.function
(function_declaration (function_body "=" (_) @body)) @is.function
(function_declaration (modifiers (annotation) @mark)) @is.function
(function_declaration (function_value_parameters) . (user_type) @result) @is.function
(function_body (_) @body) @is.function
(annotated_lambda (lambda_literal) @body) @is.function
(class_declaration name: (_) @name) @is.class
(class_declaration [(class_body) (enum_class_body)] @body) @is.class
(class_declaration (modifiers (annotation) @mark)) @is.class
(class_declaration (delegation_specifiers (_) @base)) @is.class
(object_declaration name: (_) @name @static (class_body)? @body) @is.class
(companion_object) @static @is.companion
(type_alias type: (_) @name) @is.type
(function_value_parameters (parameter . (identifier) @binds)) @is.parameters
(class_parameter (identifier) @binds) @is.variable
(lambda_parameters (variable_declaration . (identifier) @binds)) @is.parameters

(property_declaration (variable_declaration . (identifier) @binds)) @is.variable
(property_declaration (multi_variable_declaration) @binds) @is.variable
(property_declaration "=" . (_) @value) @is.variable
(property_declaration (modifiers (annotation) @mark)) @is.variable
(multi_variable_declaration (variable_declaration) @inner) @is.pattern
(variable_declaration . (identifier) @inner) @is.pattern
(catch_block . (identifier) @binds) @is.binder
(for_statement [(variable_declaration) (multi_variable_declaration)] @binds . (_) @value (block)? @body) @is.loop
[(while_statement) (do_while_statement)] @is.loop
(assignment left: (_) @writes right: (_) @value) @is.assign

(call_expression . (_) @callee) @is.call
(call_expression (value_arguments) @arguments) @is.call
(call_expression (annotated_lambda) @callback) @is.call
(call_expression . (call_expression (value_arguments . (value_argument . (_) @title .))) (annotated_lambda)) @is.call
(call_expression . (string_literal) @title @test (annotated_lambda)) @is.call
(constructor_invocation . (_) @callee (value_arguments) @arguments) @is.call
(infix_expression . (_) @object . (identifier) @name . (_) @callback) @is.call
(navigation_expression . (_) @object (identifier) @name .) @is.member
(index_expression . (_) @object (_) @key .) @is.index
(value_argument . (identifier) @key @label "=" (_) @value) @is.pair
[(collection_literal) (value_arguments)] @is.list
(binary_expression left: (_) @inner operator: "?:" right: (_) @inner) @is.choice

(value_argument (_) @inner .) @is.wrapper
(annotation [(user_type) (constructor_invocation)] @inner) @is.wrapper
(delegation_specifier . (_) @inner) @is.wrapper
(user_type (identifier) @inner . (type_arguments)? .) @is.wrapper
(parenthesized_expression . (_) @inner) @is.wrapper
(unary_expression argument: (_) @inner operator: "!!") @is.wrapper
(as_expression left: (_) @inner) @is.wrapper

[(if_expression) (when_expression)] @is.branch
(try_expression) @is.catch
(finally_block) @is.cleanup
(throw_expression) @throws @is.exit
(return_expression) @is.exit

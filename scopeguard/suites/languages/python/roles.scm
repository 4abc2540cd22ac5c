(function_definition name: (_) @name body: (_) @body) @is.function
(lambda body: (_) @body) @is.function
(class_definition name: (_) @name body: (_) @body) @is.class
(class_definition superclasses: (argument_list (_) @base)) @is.class
(type_alias_statement left: (type (identifier) @name)) @is.type
(parameters (_) @binds) @is.parameters
(lambda_parameters (_) @binds) @is.parameters
(default_parameter name: (_) @inner) @is.pattern
(typed_default_parameter name: (_) @inner) @is.pattern
(typed_parameter . (_) @inner) @is.pattern

(import_statement) @is.import
(import_from_statement) @is.import
(future_import_statement) @is.import

(assignment left: (_) @binds right: (_)? @value) @is.variable
(named_expression name: (_) @binds value: (_) @value) @leaks @is.variable
(augmented_assignment left: (_) @binds @in_place right: (_) @value) @is.assign
(delete_statement (_) @binds) @is.assign
(global_statement) @outer @is.assign
(as_pattern . (_) @value alias: (as_pattern_target (_) @binds)) @is.binder
(as_pattern alias: (_ [(tuple (_) @binds) (list (_) @binds) (parenthesized_expression (_) @binds)])) @is.binder
(for_in_clause left: (_) @binds right: (_) @value @looped) @is.binder
(for_statement left: (_) @binds right: (_) @value body: (_) @body) @is.loop
(while_statement body: (_) @body) @is.loop

(call function: (_) @callee arguments: (argument_list) @arguments) @is.call
(call function: (_) @callee arguments: (generator_expression) @callback) @is.call
(attribute object: (_) @object attribute: (_) @name) @is.member
(subscript value: (_) @inner subscript: (slice)) @is.copy
(subscript value: (_) @object subscript: (_) @key) @is.index
(list_splat (_) @inner) @is.copy
(dictionary_splat (_) @inner) @is.copy
(keyword_argument name: (_) @key @label value: (_) @value) @is.pair
(pair key: (_) @key value: (_) @value) @is.pair
[(list) (tuple)] @is.list
(dictionary) @is.map
(generator_expression) @lazy @is.generator
(conditional_expression (_) @inner) @is.choice
(boolean_operator (_) @inner) @is.choice

(expression_statement . (string . (string_start) @_start) . (#not-match? @_start "[fFtT]")) @is.docstring
(expression_statement . (_) @inner .) @is.wrapper
(parenthesized_expression (_) @inner) @is.wrapper
(await (_) @inner) @is.wrapper
(decorator (_) @inner) @is.wrapper

(if_statement
  condition: (_) @_test
  !alternative
  (#match? @_test "^__name__ *== *[\"']__main__[\"']$")) @is.script
[(if_statement) (match_statement)] @is.branch
(try_statement) @is.catch
(finally_clause) @is.cleanup
(with_statement (with_clause (with_item value: (_) @value)) body: (_) @body) @is.context
(assert_statement) @is.assertion
(raise_statement) @throws @is.exit
[(return_statement) (break_statement) (continue_statement)] @is.exit
(yield) @is.pause
